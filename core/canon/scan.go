package canon

import (
	"encoding/binary"
)

// The scanning functions take the offset at which a token starts and return
// the offset after it, or a negative number made by failAt.

func failAt(offset int) int { return ^offset }

func word(src []byte, i int) uint64 { return binary.LittleEndian.Uint64(src[i : i+8 : i+8]) }

func (d *Doc) skipSpace(i int) int {
	for d.spaces>>d.src[i]&1 != 0 {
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
	if differs&keySpelling != 0 { // of a key inside the value
		differs = differs&^keySpelling | spelling
	}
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

// object is the hot loop. It has a short way through for what a ledger is
// mostly made of: the last row's keys, plain strings and canonical separators.
func (d *Doc) object(self, i, depth int) (int, difference) {
	src := d.src
	first := len(d.open)
	i, more, differs := d.firstItem(i, '}')
	for more {
		member := len(d.nodes)
		d.open = append(d.open, uint32(member))
		d.nodes = append(d.nodes, node{})
		n := &d.nodes[member]
		n.key = uint32(i)
		if guess := &d.guesses[uint(member)%uint(len(d.guesses))]; guess.fits(src, i) {
			n.prefix = guess.prefix
			i += guess.size
		} else if i = d.scanKey(n, guess); i < 0 {
			return i, 0
		}

		end := i
		if src[i] == '"' {
			end = d.nextStop(i + 1)
		}
		if src[end] == '"' {
			n.start, n.end, n.after = uint32(i), uint32(end+1), uint32(member+1)
			i = end + 1
		} else {
			if src[i] <= ' ' {
				i = d.skipSpace(i)
				n.differs = keySpelling
			}
			if i = d.value(member, i, depth); i < 0 {
				return i, 0
			}
		}

		if next := (*[3]byte)(src[i : i+3 : i+3]); next[0] == ',' && next[1] == ' ' && next[2] == '"' {
			i += 2
		} else if next[0] == '}' {
			i++
			break
		} else {
			i, more, _ = d.nextItem(i, '}')
			differs = spelling
		}
	}
	differs |= d.sortMembers(self, d.open[first:])
	d.open = d.open[:first]
	return i, differs
}

func (d *Doc) array(i, depth int) (int, difference) {
	src := d.src
	i, more, differs := d.firstItem(i, ']')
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
		i, more, gap = d.nextItem(i, ']')
		differs |= own | gap
	}
	return i, differs
}

// firstItem steps from a container's opening bracket to its first item or, if
// there is none, past its end.
func (d *Doc) firstItem(i int, closer byte) (next int, more bool, differs difference) {
	src := d.src
	next = d.skipSpace(i + 1)
	if next != i+1 {
		differs = spelling
	}
	if src[next] == closer {
		return next + 1, false, differs
	}
	return next, true, differs
}

// nextItem steps from the end of one item to the next, or past the container.
func (d *Doc) nextItem(i int, closer byte) (next int, more bool, differs difference) {
	src := d.src
	at := d.skipSpace(i)
	if at != i {
		differs = spelling
	}
	switch src[at] {
	case closer:
		return at + 1, false, differs
	case ',':
		next = d.skipSpace(at + 1)
		if next != at+2 || src[at+1] != ' ' {
			differs = spelling
		}
		return next, true, differs
	}
	return failAt(at), false, 0
}
