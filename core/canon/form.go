package canon

// A Form is a way to write JSON. The zero Form is the canonical one that a
// ledger's chain hashes; each field departs from it in one way.
type Form struct {
	Compact   bool  // no space after "," and ":"
	KeepOrder bool  // keys in document order
	ASCII     bool  // \uXXXX for every character past "~"
	Indent    uint8 // one item a line, indented by this many spaces a level
}

// Append appends v to dst in the form f. If v is an object, the members in
// omit, which come from [Value.Get], are left out. Spare capacity in dst is
// used as scratch space.
func (f Form) Append(dst []byte, v Value, omit ...Value) []byte {
	var e encoder
	e.Form, e.doc, e.rebuild = f, v.doc, spelling|keySpelling
	e.spaced = !f.Compact && !f.ASCII && f.Indent == 0
	if !f.KeepOrder {
		e.rebuild |= keyOrder
	}
	switch v.Kind() {
	case Absent:
		return dst
	case Object:
		return e.object(dst, v.node, omit)
	case Array:
		return e.array(dst, v.node)
	}
	_, differs := v.doc.scalar(int(v.start))
	return e.value(dst, v, differs)
}

type encoder struct {
	Form
	doc     *Doc
	spaced  bool       // canonical text can be copied, separators and all
	rebuild difference // the differences that matter in this form
	depth   int
}

func (e *encoder) value(dst []byte, v Value, differs difference) []byte {
	d := e.doc
	differs &= e.rebuild &^ keySpelling
	switch c := d.src[v.start]; {
	case c == '{' && (differs != 0 || !e.spaced):
		return e.object(dst, v.node, nil)
	case c == '[' && (differs != 0 || !e.spaced):
		return e.array(dst, v.node)
	case c == '"' && (differs != 0 || e.ASCII):
		return d.respellString(dst, int(v.start), e.ASCII)
	case differs == 0:
		return append(dst, v.Raw()...)
	case string(v.Raw()) == "-0":
		return append(dst, '0')
	}
	dst, _ = appendFloat(dst, v.Raw())
	return dst
}

func (e *encoder) object(dst []byte, object uint32, omit []Value) []byte {
	d := e.doc
	members := d.sorted(object)
	if e.KeepOrder {
		var buffer [32]uint32
		members = buffer[:0]
		for member := object + 1; member < d.nodes[object].after; member = d.nodes[member].after {
			members = append(members, member)
		}
	}
	dst = append(dst, '{')
	empty := len(dst)
	e.depth++
	for len(members) > 0 {
		if e.spaced {
			if dst, members = e.copyMembers(dst, len(dst) > empty, members, omit); len(members) == 0 {
				break
			}
		}
		member := members[0]
		if members = members[1:]; omitted(omit, member) {
			continue
		}
		n := &d.nodes[member]
		if dst = e.beforeItem(dst, empty); e.spaced && n.differs&keySpelling == 0 {
			dst = append(dst, d.src[n.key:n.start]...)
		} else if dst = append(d.respellString(dst, int(n.key), e.ASCII), ':'); !e.Compact {
			dst = append(dst, ' ')
		}
		dst = e.value(dst, d.valueOf(member), n.differs)
	}
	return e.close(dst, empty, '}')
}

func omitted(omit []Value, member uint32) bool {
	for i := range omit {
		if omit[i].node == member {
			return true
		}
	}
	return false
}

// copyMembers appends members for as long as they are short, canonical as they
// stand, and fit in dst. It returns the rest.
//
// This is the hot loop of writing. It moves blocks of a fixed size, which the
// padding of the source allows, and so makes no call.
func (e *encoder) copyMembers(dst []byte, separate bool, members []uint32, omit []Value) ([]byte, []uint32) {
	const block, longest = 32, 256
	src, nodes, out, at := e.doc.src, e.doc.nodes, dst[:cap(dst)], len(dst)
	for i, member := range members {
		if omitted(omit, member) {
			continue
		}
		n := &nodes[member]
		from, size := int(n.key), int(n.end-n.key)
		if n.differs&e.rebuild != 0 || size > longest || at+size+2+block > len(out) {
			return out[:at], members[i:]
		}
		if separate {
			*(*[2]byte)(out[at : at+2]) = [2]byte{',', ' '}
			at += 2
		}
		for done := 0; done < size; done += block {
			s, t := (*[block]byte)(src[from+done:from+done+block]), (*[block]byte)(out[at+done:at+done+block])
			*(*[16]byte)(t[:]) = [16]byte(s[:])
			*(*[16]byte)(t[16:]) = [16]byte(s[16:])
		}
		at, separate = at+size, true
	}
	return out[:at], nil
}

func (e *encoder) array(dst []byte, array uint32) []byte {
	dst = append(dst, '[')
	empty := len(dst)
	e.depth++
	for items := e.doc.items(array); items.more; {
		item, differs := items.next()
		dst = e.value(e.beforeItem(dst, empty), item, differs)
	}
	return e.close(dst, empty, ']')
}

// beforeItem separates an item from the last. empty is the length that dst had
// before the container's first item.
func (e *encoder) beforeItem(dst []byte, empty int) []byte {
	if len(dst) > empty {
		dst = append(dst, ',')
		if !e.Compact && e.Indent == 0 {
			return append(dst, ' ')
		}
	}
	return e.newLine(dst)
}

func (e *encoder) close(dst []byte, empty int, closer byte) []byte {
	e.depth--
	if len(dst) > empty {
		dst = e.newLine(dst)
	}
	return append(dst, closer)
}

func (e *encoder) newLine(dst []byte) []byte {
	if e.Indent == 0 {
		return dst
	}
	dst = append(dst, '\n')
	for range e.depth * int(e.Indent) {
		dst = append(dst, ' ')
	}
	return dst
}
