package dedup

import (
	"hash/maphash"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// nearOverlap is the most that texts with different normal forms can overlap.
const nearOverlap = 0.9995

// An item is the first text with its normal, and what the search needs of it.
type item struct {
	index int // in the input
	form  string
	summary
	tokens []token  // its pairs or, if it has none, its grams
	prefix []uint64 // see rankPrefixes
	// These are made when first needed.
	grams           []token
	lateFingerprint *uint64
}

// cluster returns, for each text, the index of the first member of its cluster.
func cluster(texts []string, opts Options) []int {
	normals := make([]normal, len(texts))
	parallel.Each(len(texts), func(n *normaliser, i int) { normals[i] = n.normalise(texts[i]) })

	// A repeat goes wherever the first text with its normal went.
	first, earliest := make([]int, len(texts)), make(map[normal]int, len(texts))
	for i, n := range normals {
		at, seen := earliest[n]
		if !seen {
			at, earliest[n] = i, i
		}
		first[i] = at
	}
	if opts.MinOverlap > nearOverlap {
		return first
	}

	r := newRule(opts)
	buckets := bucket(normals, first, opts.MinOverlap > 0)
	prepare(slices.Concat(buckets...), r)
	parallel.Each(len(buckets), func(m *matcher, b int) {
		m.start(r)
		for _, it := range buckets[b] {
			first[it.index] = m.place(it).index
		}
	})
	for i, at := range first {
		first[i] = first[at]
	}
	return first
}

// bucket groups the distinct texts that could match one another, in input order,
// and leaves out those that are alone. If some overlap is needed, a text without
// words matches no other, and one without pairs matches none that has some.
func bucket(normals []normal, first []int, needOverlap bool) (buckets [][]*item) {
	type key struct {
		guard string
		pairs bool
	}
	numbers := map[key]int{}
	for i, n := range normals {
		if first[i] != i || needOverlap && n.form == "" {
			continue
		}
		k := key{n.guard, needOverlap && hasPairs(n.form)}
		b, seen := numbers[k]
		if !seen {
			b, numbers[k], buckets = len(buckets), len(buckets), append(buckets, nil)
		}
		buckets[b] = append(buckets[b], &item{index: i, form: n.form})
	}
	return slices.DeleteFunc(buckets, func(items []*item) bool { return len(items) == 1 })
}

// prepare gives each item as much as the rule will ask of it.
func prepare(items []*item, r *rule) {
	type scratch struct {
		fingerprinter
		set tokenSet
	}
	parallel.Each(len(items), func(s *scratch, i int) {
		it := items[i]
		if r.siftsByFingerprint() {
			it.fingerprint = s.fingerprint(it.form)
		}
		if r.MinOverlap == 0 {
			return
		}
		if hasPairs(it.form) {
			s.set.fill(r.seed, pairs(it.form))
		} else {
			s.set.fill(r.seed, grams(it.form))
		}
		it.tokens, it.size = slices.Clone(s.set.members), int32(len(s.set.members))
		for _, t := range it.tokens {
			it.sketch ^= 1 << (t >> 58)
		}
	})
	if r.MinOverlap > 0 {
		rankPrefixes(items, r)
	}
}

// A rule is the options, and the bounds that follow from them.
type rule struct {
	Options
	seed   maphash.Seed
	spread float64
}

// slack widens each bound, so that rounding can only add candidates.
const slack = 1e-6

func newRule(opts Options) *rule {
	return &rule{opts, maphash.MakeSeed(), (1 - opts.MinOverlap) / (1 + opts.MinOverlap)}
}

// siftsByFingerprint reports whether every summary gets a fingerprint. If not,
// they are all 0: so few candidates pass the overlap that only those are hashed.
func (r *rule) siftsByFingerprint() bool {
	return r.MaxHamming < 64 && (r.MinOverlap < 0.9 || r.MaxHamming < 8)
}

// allows reports whether sets of sizes a and b can overlap enough, if so many
// tokens are in only one of them.
func (r *rule) allows(unshared, a, b int) bool {
	return float64(unshared) <= r.spread*float64(a+b)+slack
}

// mostUnshared bounds the tokens in only one of two sets that overlap enough, given
// the size of either. It needs a MinOverlap above 0.
func (r *rule) mostUnshared(size int) float64 {
	return float64(size)*(1-r.MinOverlap)/r.MinOverlap + slack
}
