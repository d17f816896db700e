package dedup

import (
	"math/bits"
	"slices"
)

// Both indexes here cut an item into more parts than a match can differ in, so a
// match has one part exactly the same. Past these bounds the parts are too small
// to tell leaders apart.
const (
	minPartOverlap  = 0.75
	maxBlockHamming = 12
)

// lists are leaders by the key of a part. Parts that share a key only add candidates.
type lists map[uint64][]summary

func (l lists) add(key uint64, leader *item) { l[key] = append(l[key], leader.summary) }

func (l lists) lookUp(dst candidates, key uint64) candidates {
	if list := l[key]; list != nil {
		return append(dst, list)
	}
	return dst
}

// A partIndex deals tokens into parts by their hash. It suits a small vocabulary,
// where no token is rare but each combination is.
type partIndex struct {
	*rule
	lists lists
	keys  []uint64
}

// parts returns how many parts a leader of a size has. It keeps three significant
// bits, so that leaders of about one size are cut alike.
func (x *partIndex) parts(size int) int { return roundUp(int(x.mostUnshared(size)) + 1) }

func roundUp(n int) int {
	step := 1 << max(bits.Len(uint(n))-3, 0)
	return (n + step - 1) &^ (step - 1)
}

// cut returns the keys of an item's parts, which are valid until the next call.
func (x *partIndex) cut(it *item, parts int) []uint64 {
	x.keys = slices.Grow(x.keys[:0], parts)[:parts]
	for i := range x.keys {
		x.keys[i] = uint64(parts)<<32 | uint64(i)
	}
	for _, t := range it.tokens {
		x.keys[uint64(uint32(t))*uint64(parts)>>32] += t
	}
	return x.keys
}

func (x *partIndex) add(leader *item) {
	for _, key := range x.cut(leader, x.parts(int(leader.size))) {
		x.lists.add(key, leader)
	}
}

func (x *partIndex) lookUp(dst candidates, it *item) candidates {
	size := float64(it.size)
	smallest, largest := int(size*x.MinOverlap+1-slack), int(size/x.MinOverlap+slack)
	needed := int(x.mostUnshared(int(it.size))) + 1 // any this many parts include an equal one
	for parts := x.parts(smallest); parts <= x.parts(largest); parts = roundUp(parts + 1) {
		keys := x.cut(it, parts)
		for _, key := range keys[:min(needed, parts)] {
			dst = x.lists.lookUp(dst, key)
		}
	}
	return dst
}

// A blockIndex cuts fingerprints into runs of bits. It is all there is to go by
// when no overlap is needed.
type blockIndex struct {
	blocks int
	lists  lists
}

func (x *blockIndex) key(it *item, block int) uint64 {
	from, to := block*64/x.blocks, (block+1)*64/x.blocks
	return it.fingerprint>>from<<(64-(to-from)) | uint64(block)
}

func (x *blockIndex) add(leader *item) {
	for block := range x.blocks {
		x.lists.add(x.key(leader, block), leader)
	}
}

func (x *blockIndex) lookUp(dst candidates, it *item) candidates {
	for block := range x.blocks {
		dst = x.lists.lookUp(dst, x.key(it, block))
	}
	return dst
}
