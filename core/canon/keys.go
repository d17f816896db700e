package canon

import (
	"bytes"
	"cmp"
	"slices"
)

func prefixOf[T string | []byte](key T) (prefix uint64) {
	n := min(len(key), 8)
	for i := range n {
		prefix = prefix<<8 | uint64(key[i])
	}
	return prefix << (64 - 8*uint(n))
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

// sortMembers records an object's members in key order and returns their place
// in d.order.
//
// Rows of a ledger repeat a few layouts, so the permutation that sorted the
// last object of the same shape (a hash of the keys) is tried first. It is
// only a hint: it is accepted if it puts the keys in strictly rising order,
// which also proves that none is repeated.
func (d *Doc) sortMembers(members []uint32, shape uint64) uint32 {
	at := len(d.order)
	d.order = slices.Grow(d.order, 1+len(members))[:at+1+len(members)]
	d.order[at] = uint32(len(members))
	sorted := d.order[at+1:]

	hint := &d.hints[shape>>58]
	if len(*hint) == len(members) && d.tryOrder(sorted, members, *hint) {
		return uint32(at)
	}
	for i := range sorted {
		sorted[i] = uint32(i)
	}
	slices.SortFunc(sorted, func(a, b uint32) int {
		return cmp.Or(d.compareKeys(members[a], members[b]), cmp.Compare(a, b))
	})
	const largestHint = 1024
	if len(sorted) <= largestHint {
		*hint = append((*hint)[:0], sorted...)
	}
	for i, position := range sorted {
		sorted[i] = members[position]
	}
	if d.flaws&DuplicateKey == 0 {
		d.findDuplicate(sorted)
	}
	return uint32(at)
}

func (d *Doc) tryOrder(sorted, members, positions []uint32) bool {
	var previous uint64
	for i, position := range positions {
		member := members[position]
		prefix := d.nodes[member].prefix
		if prefix <= previous && i > 0 && d.compareKeys(sorted[i-1], member) >= 0 {
			return false
		}
		sorted[i], previous = member, prefix
	}
	return true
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

// sorted returns the members of an object in key order.
func (d *Doc) sorted(object uint32) []uint32 {
	at := d.nodes[object].order
	return d.order[at+1 : at+1+d.order[at]]
}
