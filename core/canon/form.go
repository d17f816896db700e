package canon

import "encoding/binary"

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
	e.Form, e.doc, e.rebuild = f, v.doc, spelling|keySpelling|omitted
	e.spaced = !f.Compact && !f.ASCII && f.Indent == 0
	if !f.KeepOrder {
		e.rebuild |= keyOrder
	}
	switch v.Kind() {
	case Absent:
		return dst
	case Object:
		mark(omit, omitted)
		dst = e.object(dst, v.node)
		mark(omit, 0)
		return dst
	case Array:
		return e.array(dst, v.node)
	}
	_, differs := v.doc.scalar(int(v.start))
	return e.value(dst, v, differs)
}

// mark sets or clears the omitted bit of members.
func mark(members []Value, bit difference) {
	for i := range members {
		if m := &members[i]; m.doc != nil {
			n := &m.doc.nodes[m.node]
			n.differs = n.differs&^omitted | bit
		}
	}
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
		return e.object(dst, v.node)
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

func (e *encoder) object(dst []byte, object uint32) []byte {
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
	for i := 0; i < len(members); i++ {
		if e.spaced {
			size, copied := e.copyMembers(dst[:cap(dst)], len(dst), empty, members[i:])
			if dst, i = dst[:size], i+copied; i == len(members) {
				break
			}
		}
		member := members[i]
		n := &d.nodes[member]
		if n.differs&omitted != 0 {
			continue
		}
		if dst = e.beforeItem(dst, empty); e.spaced && n.differs&keySpelling == 0 {
			dst = append(dst, d.src[n.key:n.start]...)
		} else if dst = append(d.respellString(dst, int(n.key), e.ASCII), ':'); !e.Compact {
			dst = append(dst, ' ')
		}
		dst = e.value(dst, d.valueOf(member), n.differs)
	}
	return e.close(dst, empty, '}')
}

// copyMembers writes members at out[at:] for as long as they are short,
// canonical as they stand, and fit. It returns the new offset and their number.
//
// This is the hot loop of writing. It moves blocks of a fixed size, which the
// padding of the source allows, and so makes no call. It moves them as words,
// because the vector unit is still busy hashing the last row.
func (e *encoder) copyMembers(out []byte, at, empty int, members []uint32) (int, int) {
	const block, longest = 32, 256
	d := e.doc
	for i, member := range members {
		n := &d.nodes[member]
		if n.differs&e.rebuild != 0 {
			if n.differs&omitted != 0 {
				continue
			}
			return at, i
		}
		size := int(n.end - n.key)
		if size > longest || at+size+len(", ")+block > len(out) {
			return at, i
		}
		if at > empty {
			binary.LittleEndian.PutUint16(out[at:at+2:at+2], ','|' '<<8)
			at += 2
		}
		for from, end := int(n.key), at+size; ; from, at = from+block, at+block {
			s, t := (*[block]byte)(d.src[from:from+block:from+block]), (*[block]byte)(out[at:at+block:at+block])
			*(*[8]byte)(t[0:]) = [8]byte(s[0:])
			*(*[8]byte)(t[8:]) = [8]byte(s[8:])
			*(*[8]byte)(t[16:]) = [8]byte(s[16:])
			*(*[8]byte)(t[24:]) = [8]byte(s[24:])
			if at+block >= end {
				at = end
				break
			}
		}
	}
	return at, len(members)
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
