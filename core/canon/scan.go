package canon

import (
	"encoding/binary"
	"math/bits"
)

// The scanning functions take the offset at which a token starts and return
// the offset after it, or a negative number made by failAt.

func failAt(offset int) int { return ^offset }

func word(src []byte, i int) uint64 { return binary.LittleEndian.Uint64(src[i : i+8]) }

func skipSpace(src []byte, i int) int {
	for c := src[i]; c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n'); c = src[i] {
		i++
	}
	return i
}

// value scans the value at i into the node self.
func (d *Doc) value(self, i, depth int) int {
	var end int
	var differs difference
	switch c := d.src[i]; {
	case c != '{' && c != '[':
		end, differs = d.scalar(i)
	case depth == MaxDepth:
		return failAt(i)
	case c == '{':
		end, differs = d.object(self, i, depth+1)
	default:
		end, differs = d.array(i, depth+1)
	}
	n := &d.nodes[self]
	n.start, n.end, n.after = uint32(i), uint32(end), uint32(len(d.nodes))
	n.differs |= differs
	return end
}

func (d *Doc) scalar(i int) (int, difference) {
	switch d.src[i] {
	case '"':
		return d.restOfString(d.nextStop(i + 1))
	case 't':
		return d.literal(i, "true"), 0
	case 'f':
		return d.literal(i, "false"), 0
	case 'n':
		return d.literal(i, "null"), 0
	case 'N':
		d.flaws |= NonFinite
		return d.literal(i, "NaN"), 0
	}
	return d.number(i)
}

func (d *Doc) literal(i int, name string) int {
	for j := range len(name) {
		if d.src[i+j] != name[j] {
			return failAt(i + j)
		}
	}
	return i + len(name)
}

// object is the hot loop. It has a short way through for what canonical text
// is mostly made of: plain keys, plain strings and the two separators.
func (d *Doc) object(self, i, depth int) (int, difference) {
	src := d.src
	first := len(d.open)
	i, more, differs := firstItem(src, i, '}')
	var shape, previous uint64
	for more {
		if src[i] != '"' {
			return failAt(i), 0
		}
		key := i
		i = d.nextStop(i + 1)
		prefix, plain := keyPrefix(word(src, key+1), i-key-1)
		var own difference
		if w := word(src, i); plain && w&0xffffff == '"'|':'<<8|' '<<16 && byte(w>>24) > ' ' {
			i += 3
		} else if i, prefix, own = d.unusualKey(key, i); i < 0 {
			return i, 0
		}
		if prefix <= previous {
			differs |= keyOrder
		}
		shape, previous = (shape^prefix)*0x9e3779b97f4a7c15, prefix

		member := len(d.nodes)
		d.open = append(d.open, uint32(member))
		d.nodes = append(d.nodes, node{})
		n := &d.nodes[member]
		n.prefix, n.key, n.differs = prefix, uint32(key), own
		end := i
		if src[i] == '"' {
			end = d.nextStop(i + 1)
		}
		if src[end] == '"' {
			n.start, n.end, n.after = uint32(i), uint32(end+1), uint32(member+1)
			i = end + 1
		} else {
			if i = d.value(member, i, depth); i < 0 {
				return i, 0
			}
			own = d.nodes[member].differs
		}

		if w := word(src, i); w&0xffffff == ','|' '<<8|'"'<<16 {
			i += 2
		} else if byte(w) == '}' {
			i, more = i+1, false
		} else {
			i, more, _ = nextItem(src, i, '}')
			own |= spelling
		}
		differs |= own
	}
	d.nodes[self].order = d.sortMembers(d.open[first:], shape)
	d.open = d.open[:first]
	if differs&keySpelling != 0 {
		differs = differs&^keySpelling | spelling
	}
	return i, differs
}

// keyPrefix turns the 8 bytes at the start of a key of the given length into
// a number that sorts as the key does. It is void if those bytes hold an escape.
func keyPrefix(w uint64, length int) (prefix uint64, plain bool) {
	w &= ^(^uint64(0) << (8 * uint(min(length, 8))))
	slashes := w ^ eachByte*'\\'
	return bits.ReverseBytes64(w), (slashes-eachByte)&^slashes&highBits == 0
}

// unusualKey finishes the key that opens at key and has been scanned up to i,
// and returns the offset of its value.
func (d *Doc) unusualKey(key, i int) (value int, prefix uint64, differs difference) {
	i, respell := d.restOfString(i)
	if i < 0 {
		return i, 0, 0
	}
	prefix, plain := keyPrefix(word(d.src, key+1), i-key-2)
	if !plain {
		prefix = prefixOf(d.decoded(d.src[key:i], 0))
	}
	colon := skipSpace(d.src, i)
	if d.src[colon] != ':' {
		return failAt(colon), 0, 0
	}
	value = skipSpace(d.src, colon+1)
	if respell != 0 || string(d.src[i:value]) != ": " {
		differs = keySpelling
	}
	return value, prefix, differs
}

func (d *Doc) array(i, depth int) (int, difference) {
	src := d.src
	i, more, differs := firstItem(src, i, ']')
	for more {
		var own, gap difference
		if c := src[i]; c == '{' || c == '[' {
			item := len(d.nodes)
			d.nodes = append(d.nodes, node{})
			i = d.value(item, i, depth)
			own = d.nodes[item].differs
		} else {
			i, own = d.scalar(i)
		}
		if i < 0 {
			break
		}
		i, more, gap = nextItem(src, i, ']')
		differs |= own | gap
	}
	return i, differs
}

// firstItem steps from a container's opening bracket to its first item or, if
// there is none, past its end.
func firstItem(src []byte, i int, closer byte) (next int, more bool, differs difference) {
	next = skipSpace(src, i+1)
	if next != i+1 {
		differs = spelling
	}
	if src[next] == closer {
		return next + 1, false, differs
	}
	return next, true, differs
}

// nextItem steps from the end of one item to the next, or past the container.
func nextItem(src []byte, i int, closer byte) (next int, more bool, differs difference) {
	at := skipSpace(src, i)
	if at != i {
		differs = spelling
	}
	switch src[at] {
	case closer:
		return at + 1, false, differs
	case ',':
		next = skipSpace(src, at+1)
		if next != at+2 || src[at+1] != ' ' {
			differs = spelling
		}
		return next, true, differs
	}
	return failAt(at), false, 0
}

// tooDeep counts the brackets outside strings. It works on text that is not
// JSON, so that the depth limit is reported ahead of any syntax error.
func tooDeep(text []byte) bool {
	depth, quoted := 0, false
	for i := 0; len(text)-i+depth > MaxDepth && i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return true
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return false
}
