package canon

import "slices"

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
	e := encoder{Form: f, doc: v.doc, rebuild: spelling | keySpelling}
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
		return appendSpan(dst, d.src, v.start, v.end)
	case string(v.Raw()) == "-0":
		return append(dst, '0')
	}
	dst, _ = appendFloat(dst, v.Raw())
	return dst
}

func (e *encoder) object(dst []byte, object uint32, omit []Value) []byte {
	d := e.doc
	dst = append(dst, '{')
	empty := len(dst)
	e.depth++
	inOrder := object + 1
members:
	for _, member := range d.sorted(object) {
		if e.KeepOrder {
			member, inOrder = inOrder, d.nodes[inOrder].after
		}
		for i := range omit {
			if omit[i].node == member {
				continue members
			}
		}
		n := &d.nodes[member]
		if e.spaced && n.differs&e.rebuild == 0 {
			if len(dst) > empty {
				dst = append(dst, ", "...)
			}
			dst = appendSpan(dst, d.src, n.key, n.end)
			continue
		}
		dst = append(d.respellString(e.beforeItem(dst, empty), int(n.key), e.ASCII), ':')
		if !e.Compact {
			dst = append(dst, ' ')
		}
		dst = e.value(dst, d.valueOf(member), n.differs)
	}
	return e.close(dst, empty, '}')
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

// appendSpan appends src[start:end]. A short span is moved as one block of
// fixed size, which the padding of src allows: that avoids a call, and its
// unpredictable branches on the length.
func appendSpan(dst, src []byte, start, end uint32) []byte {
	const short = 32
	if end-start > short {
		return append(dst, src[start:end]...)
	}
	dst = slices.Grow(dst, short)
	block := [short]byte(src[start:])
	*(*[short]byte)(dst[len(dst):][:short]) = block
	return dst[:len(dst)+int(end-start)]
}
