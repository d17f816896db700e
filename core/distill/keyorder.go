package distill

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// A sortKey settles most comparisons without a look at the text.
type sortKey struct {
	high, low uint32 // the first eight bytes past what all keys share
	index     uint32
}

func (k sortKey) head() uint64 { return uint64(k.high)<<32 | uint64(k.low) }

// sortKeys leaves equal keys in input order.
func (d *document) sortKeys(members []member) []sortKey {
	if len(members) == 0 {
		return nil
	}
	shared := d.key(members[0])
	for i := 1; i < len(members) && len(shared) > 0; i++ {
		key, same := d.key(members[i]), 0
		for same < min(len(key), len(shared)) && key[same] == shared[same] {
			same++
		}
		shared = shared[:same]
	}
	keys := make([]sortKey, len(members))
	for i, m := range members { // which decodes every key, so that the sort only reads d
		var head [8]byte
		copy(head[:], d.key(m)[len(shared):])
		keys[i] = sortKey{binary.BigEndian.Uint32(head[:]), binary.BigEndian.Uint32(head[4:]), uint32(i)}
	}
	radixSort(keys, func(a, b sortKey) int {
		return cmp.Or(bytes.Compare(d.key(members[a.index]), d.key(members[b.index])), cmp.Compare(a.index, b.index))
	}, true)
	return keys
}

// radixSort orders keys by their heads, and equal heads by tie. It works in place,
// on the highest eight bits in which the heads differ.
func radixSort(keys []sortKey, tie func(a, b sortKey) int, spread bool) {
	const few, many = 32, 1 << 14
	if len(keys) <= few {
		insertionSort(keys, tie)
		return
	}
	var differing uint64
	for _, k := range keys {
		differing |= k.head() ^ keys[0].head()
	}
	if differing == 0 {
		slices.SortFunc(keys, tie)
		return
	}
	bounds := partition(keys, uint(max(bits.Len64(differing)-8, 0)))
	if spread && len(keys) > many {
		parallel.Each(256, func(_ *struct{}, b int) { radixSort(keys[bounds[b]:bounds[b+1]], tie, false) })
		return
	}
	for b := range 256 {
		if bounds[b+1]-bounds[b] > 1 {
			radixSort(keys[bounds[b]:bounds[b+1]], tie, false)
		}
	}
}

// partition groups keys by the byte of their heads at shift, and returns where each group starts.
func partition(keys []sortKey, shift uint) (bounds [257]uint32) {
	for _, k := range keys {
		bounds[int(byte(k.head()>>shift))+1]++
	}
	for b := range 256 {
		bounds[b+1] += bounds[b]
	}
	next := [256]uint32(bounds[:])
	for b := range next {
		// Each swap puts one key in its group. The key that it brings back waits for the
		// next sweep, so no swap has to wait for the one before.
		for next[b] < bounds[b+1] {
			for i := next[b]; i < bounds[b+1]; i++ {
				home := &next[byte(keys[i].head()>>shift)]
				keys[i], keys[*home] = keys[*home], keys[i]
				*home++
			}
		}
	}
	return bounds
}

func insertionSort(keys []sortKey, tie func(a, b sortKey) int) {
	for i, k := range keys {
		for ; i > 0 && (k.head() < keys[i-1].head() || k.head() == keys[i-1].head() && tie(k, keys[i-1]) < 0); i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = k
	}
}
