package canon

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A keyGuess is the canonical text of a key, from its opening quote to the space
// after its colon, as it stood at the same place in an earlier document. The
// zero keyGuess fits nothing.
type keyGuess struct {
	text, mask [3]uint64
	prefix     uint64
	size       int
}

func (g *keyGuess) fits(src []byte, i int) bool {
	s := (*[24]byte)(src[i : i+24 : i+24])
	return (binary.LittleEndian.Uint64(s[:])^g.text[0])&g.mask[0]|
		(binary.LittleEndian.Uint64(s[8:])^g.text[1])&g.mask[1]|
		(binary.LittleEndian.Uint64(s[16:])^g.text[2])&g.mask[2] == 0 && g.size > 0
}

// scanKey scans n's key and colon, and makes them the next guess if it can.
func (d *Doc) scanKey(n *node, guess *keyGuess) int {
	start := int(n.key)
	if d.src[start] != '"' {
		return failAt(start)
	}
	end, respell := d.restOfString(d.nextStop(start + 1))
	if end < 0 {
		return end
	}
	head := word(d.src, start+1) & lowBytes(end-start-2)
	if n.prefix = bits.ReverseBytes64(head); zeroBytes(head^eachByte*'\\') != 0 {
		key := d.decoded(d.src[start:end], 0)
		n.prefix = prefixOf(string(key[:min(len(key), 8)]))
	}
	colon := d.skipSpace(end)
	if d.src[colon] != ':' {
		return failAt(colon)
	}
	if respell != 0 || colon != end || d.src[colon+1] != ' ' {
		n.differs = keySpelling
		return d.skipSpace(colon + 1)
	}
	if size := colon + 2 - start; size <= 8*len(guess.text) {
		guess.prefix, guess.size = n.prefix, size
		for i := range guess.text {
			guess.text[i], guess.mask[i] = word(d.src, start+8*i), lowBytes(max(size-8*i, 0))
		}
	}
	return colon + 2
}

// lowBytes returns the mask of a word's first n bytes.
func lowBytes(n int) uint64 { return ^(^uint64(0) << (8 * uint(min(n, 8)))) }

// prefixOf returns the first 8 bytes of a decoded key, big-endian.
func prefixOf(key string) (prefix uint64) {
	n := min(len(key), 8)
	if n >= 4 {
		head, tail := binary.BigEndian.Uint32([]byte(key[:4])), binary.BigEndian.Uint32([]byte(key[n-4:n]))
		return uint64(head)<<32 | uint64(tail)<<(uint(64-8*n)&63)
	}
	for i := range n {
		prefix |= uint64(key[i]) << (uint(56-8*i) & 63)
	}
	return prefix
}

// rawKey returns a member's key as spelled, quotes included.
func (d *Doc) rawKey(member uint32) []byte {
	n := &d.nodes[member]
	if n.differs&keySpelling == 0 {
		return d.src[n.key : n.start-uint32(len(": "))]
	}
	end, _ := d.scalar(int(n.key))
	return d.src[n.key:end]
}

// key returns a member's decoded key, which may lie in d.scratch[slot].
func (d *Doc) key(member uint32, slot int) []byte { return d.decoded(d.rawKey(member), slot) }

// compareKeys orders two members. Bytes of UTF-8 sort as code points do.
func (d *Doc) compareKeys(a, b uint32) int {
	if c := cmp.Compare(d.nodes[a].prefix, d.nodes[b].prefix); c != 0 {
		return c
	}
	return bytes.Compare(d.key(a, 0), d.key(b, 1))
}

// sortMembers records the members of the object self in key order, and returns
// how they differ from canonical form.
//
// Rows of a ledger repeat a few layouts, so the permutation that sorted the
// last object of the same shape is tried first. It is only a hint: it is
// accepted if it puts the keys in strictly rising order, which also proves that
// none is repeated.
func (d *Doc) sortMembers(self int, members []uint32) (differs difference) {
	at := len(d.order)
	d.order = slices.Grow(d.order, 1+len(members))[:at+1+len(members)]
	d.order[at], d.nodes[self].order = uint32(len(members)), uint32(at)
	if len(members) == 0 {
		return 0
	}
	sorted := d.order[at+1:]

	shape := d.nodes[members[0]].prefix ^ d.nodes[members[len(members)/2]].prefix>>8 + uint64(len(members))
	hint := &d.hints[shape*0x9e3779b97f4a7c15>>58]
	if len(hint.positions) == len(members) {
		if differs, ok := d.tryOrder(sorted, members, hint.positions); ok {
			return differs | hint.differs
		}
	}

	d.sortPositions(sorted, members)
	if !slices.IsSorted(sorted) {
		differs = keyOrder
	}
	const largestHint = 1024
	if len(sorted) <= largestHint {
		hint.positions, hint.differs = append(hint.positions[:0], sorted...), differs
	}
	for i, position := range sorted {
		sorted[i] = members[position]
		differs |= d.nodes[sorted[i]].differs
	}
	if d.flaws&DuplicateKey == 0 {
		d.findDuplicate(sorted)
	}
	return differs
}

// sortPositions fills positions with the indexes of members, in key order.
// Equal keys stay in document order.
func (d *Doc) sortPositions(positions, members []uint32) {
	const few = 32
	if len(members) > few {
		for i := range positions {
			positions[i] = uint32(i)
		}
		slices.SortFunc(positions, func(a, b uint32) int {
			return cmp.Or(d.compareKeys(members[a], members[b]), cmp.Compare(a, b))
		})
		return
	}
	// Counting the keys before each one takes more comparisons than a sort, but
	// no unpredictable branch.
	var prefixes [few]uint64
	var ranks [few]uint8
	for i, member := range members {
		prefix, rank := d.nodes[member].prefix, uint8(i)
		for j, other := range prefixes[:i] {
			var later uint8
			if other > prefix {
				later = 1
			}
			if other == prefix && d.compareKeys(members[j], member) > 0 {
				later = 1
			}
			ranks[j] += later
			rank -= later
		}
		prefixes[i], ranks[i] = prefix, rank
	}
	for i := range members {
		positions[ranks[i]] = uint32(i)
	}
}

// An orderHint is the order of an earlier object's members.
type orderHint struct {
	positions []uint32
	differs   difference // keyOrder, unless they were in order already
}

func (d *Doc) tryOrder(sorted, members, positions []uint32) (differs difference, ok bool) {
	var previous uint64
	for i, position := range positions {
		member := members[position]
		n := &d.nodes[member]
		if n.prefix <= previous && i > 0 && d.compareKeys(sorted[i-1], member) >= 0 {
			return 0, false
		}
		sorted[i], previous, differs = member, n.prefix, differs|n.differs
	}
	return differs, true
}

// findDuplicate notes the earliest member that repeats a key, if any does.
func (d *Doc) findDuplicate(sorted []uint32) {
	for i := 1; i < len(sorted); i++ {
		if d.compareKeys(sorted[i-1], sorted[i]) == 0 && (d.flaws&DuplicateKey == 0 || sorted[i] < d.duplicate) {
			d.flaws |= DuplicateKey
			d.duplicate = sorted[i]
		}
	}
}

// DropRepeats makes a [Form] write only the last member of each repeated key,
// which is the one that most JSON readers keep.
func (d *Doc) DropRepeats() {
	if d.flaws&DuplicateKey == 0 {
		return
	}
	for i := range d.nodes {
		n := &d.nodes[i]
		if c := d.src[n.start]; c == '[' || c == '{' {
			n.differs |= spelling // so that none is copied whole
		}
		if d.src[n.start] != '{' {
			continue
		}
		members := d.sorted(uint32(i))
		for j := 1; j < len(members); j++ {
			if d.compareKeys(members[j-1], members[j]) == 0 {
				d.nodes[members[j-1]].differs |= omitted
			}
		}
	}
}

// sorted returns the members of an object in key order.
func (d *Doc) sorted(object uint32) []uint32 {
	at := d.nodes[object].order
	return d.order[at+1 : at+1+d.order[at]]
}
