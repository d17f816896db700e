package dedup

import (
	"math/bits"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// A rank puts a token in one order for all items, rarest first: its count in the
// high bits, and its hash in the rest. Tokens that share a rank only add candidates.
const (
	rankHashBits = 40
	maxCount     = 1<<(64-rankHashBits) - 1
)

// rankPrefixes gives each item the ranks of its rarest tokens: one more than a
// match can lack. So the rarest token that two matches share is in both prefixes.
func rankPrefixes(items []*item, r *rule) {
	total := 0
	for _, it := range items {
		total += len(it.tokens)
	}
	// Tokens share counters, so a count may be too high. Any fixed order is correct.
	counts := make([]uint32, 1<<min(bits.Len(uint(total/2)), 24))
	mask := uint64(len(counts) - 1)
	for _, it := range items {
		for _, t := range it.tokens {
			counts[t&mask]++
		}
	}
	parallel.Each(len(items), func(buffer *[]uint64, i int) {
		it, ranks := items[i], (*buffer)[:0]
		for _, t := range it.tokens {
			ranks = append(ranks, uint64(min(counts[t&mask], maxCount))<<rankHashBits|t>>(64-rankHashBits))
		}
		slices.Sort(ranks)
		lacking := int(float64(len(ranks))*(1-r.MinOverlap) + slack)
		it.prefix, *buffer = slices.Clone(ranks[:min(lacking+1, len(ranks))]), ranks
	})
}

// A prefixIndex finds leaders by their rarest tokens. It suits texts that have
// rare ones: prose, and templates that are filled with names.
type prefixIndex struct {
	*rule
	postings map[uint64][]posting // by rank
}

// A posting is the leaders of one size that have a token at one place in their
// prefix. They are ruled in or out together.
type posting struct {
	size, place int32
	leaders     []summary
}

func (x *prefixIndex) add(leader *item) {
	for place, rank := range leader.prefix {
		if rank>>rankHashBits == 1 {
			continue // no other item has it
		}
		postings := x.postings[rank]
		at := slices.IndexFunc(postings, func(p posting) bool { return p.size == leader.size && int(p.place) == place })
		if at < 0 {
			at, postings = len(postings), append(postings, posting{size: leader.size, place: int32(place)})
			x.postings[rank] = postings
		}
		postings[at].leaders = append(postings[at].leaders, leader.summary)
	}
}

func (x *prefixIndex) lookUp(dst candidates, it *item) candidates {
	for place, rank := range it.prefix {
		for _, p := range x.postings[rank] {
			// If this is the rarest shared token, none before it is shared.
			ours, theirs := int(it.size), int(p.size)
			shared := min(ours-place, theirs-int(p.place))
			if x.allows(ours+theirs-2*shared, ours, theirs) {
				dst = append(dst, p.leaders)
			}
		}
	}
	return dst
}
