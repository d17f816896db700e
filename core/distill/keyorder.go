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
	high, low uint32 // its head: eight bytes of the key, past what its neighbours share
	index     uint32
}

func (k sortKey) head() uint64 { return uint64(k.high)<<32 | uint64(k.low) }

// sortKeys leaves equal keys in input order, and with equal heads.
func (d *document) sortKeys(members []member) []sortKey {
	keys := make([]sortKey, len(members))
	for i := range keys {
		keys[i].index = uint32(i)
	}
	keySorter{doc: d, members: members}.sortFurther(keys)
	return keys
}

// A keySorter sorts keys that agree before an offset. Its first pass decodes every
// key, so that the later ones, on several cores, only read the document.
type keySorter struct {
	doc            *document
	members        []member
	offset, passes int
	spread         bool // the work has been divided among the cores
}

func (s keySorter) rest(k sortKey) []byte {
	key := s.doc.key(s.members[k.index])
	return key[min(s.offset, len(key)):]
}

func (s keySorter) compare(a, b sortKey) int {
	return cmp.Or(bytes.Compare(s.doc.key(s.members[a.index]), s.doc.key(s.members[b.index])), cmp.Compare(a.index, b.index))
}

// sortFurther gives keys their next heads, and sorts them by those.
func (s keySorter) sortFurther(keys []sortKey) {
	const mostPasses = 4
	if len(keys) == 0 || s.passes == mostPasses {
		slices.SortFunc(keys, s.compare)
		return
	}
	shared := s.rest(keys[0])
	for i := 1; i < len(keys) && len(shared) > 0; i++ {
		if key := s.rest(keys[i]); !bytes.HasPrefix(key, shared) {
			same := 0
			for same < len(key) && key[same] == shared[same] {
				same++
			}
			shared = shared[:same]
		}
	}
	s.offset += len(shared)
	for i, k := range keys {
		var head [8]byte
		copy(head[:], s.rest(k))
		keys[i].high, keys[i].low = binary.BigEndian.Uint32(head[:]), binary.BigEndian.Uint32(head[4:])
	}
	s.offset, s.passes = s.offset+8, s.passes+1
	s.sortByHeads(keys)
}

// sortByHeads is a radix sort in place, on the highest eight bits in which the heads differ.
func (s keySorter) sortByHeads(keys []sortKey) {
	const few, many = 32, 1 << 14
	if len(keys) <= few {
		s.insertionSort(keys)
		return
	}
	var differing uint64
	for _, k := range keys {
		differing |= k.head() ^ keys[0].head()
	}
	if differing == 0 {
		s.sortFurther(keys)
		return
	}
	bounds := partition(keys, uint(max(bits.Len64(differing)-8, 0)))
	even := true
	for b := range 256 {
		even = even && int(bounds[b+1]-bounds[b]) <= len(keys)/2
	}
	if !s.spread && even && len(keys) > many {
		s.spreadOver(keys, bounds)
		return
	}
	for b := range 256 {
		if bounds[b+1]-bounds[b] > 1 {
			s.sortByHeads(keys[bounds[b]:bounds[b+1]])
		}
	}
}

// spreadOver sorts the groups of a partition on several cores.
func (s keySorter) spreadOver(keys []sortKey, bounds [257]uint32) {
	s.spread = true
	parallel.Each(256, func(_ *struct{}, b int) { s.sortByHeads(keys[bounds[b]:bounds[b+1]]) })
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

func (s keySorter) insertionSort(keys []sortKey) {
	for i, k := range keys {
		for ; i > 0 && (k.head() < keys[i-1].head() || k.head() == keys[i-1].head() && s.compare(k, keys[i-1]) < 0); i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = k
	}
}
