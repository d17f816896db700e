package dedup

import (
	"math/bits"
	"slices"
)

// A summary is enough of an item to rule out most candidates. Indexes hold
// copies, so that reading a list of them touches no other memory.
type summary struct {
	fingerprint uint64
	// Each token flips one bit of sketch. So two sketches differ in no more bits
	// than there are tokens in only one of the items.
	sketch uint64
	size   int32 // of tokens
	number int32 // among the leaders
}

// candidates are lists of leaders, each in order.
type candidates [][]summary

// cost is about how many summaries could be read in the time that c takes.
func (c candidates) cost() (total int) {
	for _, list := range c {
		total += len(list) + 4
	}
	return total
}

// An index narrows down the leaders. Each kind misses no match, and each is
// slow on some input where another is quick.
type index interface {
	add(leader *item)
	// lookUp appends lists that between them hold every leader that matches it.
	lookUp(dst candidates, it *item) candidates
}

// fewEnough is the cost below which reading candidates beats asking an index.
const fewEnough = 96

// A matcher clusters the items of one bucket. A leader is a cluster's first member.
type matcher struct {
	*rule
	leaders   []*item
	summaries []summary
	tried     []*item // the last item that each leader was compared with in full
	indexes   []index
	indexed   []int // how many leaders each index has; it catches up when it is asked

	best, other candidates
	hasher      fingerprinter
	// The sets of the item being placed, and whether they have been filled yet.
	tokens, grams, spare tokenSet
	hasTokens, hasGrams  bool
}

// start readies m for a new bucket.
func (m *matcher) start(r *rule) {
	m.rule, m.leaders, m.summaries, m.tried, m.indexes = r, m.leaders[:0], m.summaries[:0], m.tried[:0], nil
}

// place returns the earliest leader that it matches, or else makes it a leader.
func (m *matcher) place(it *item) *item {
	m.hasTokens, m.hasGrams = false, false
	earliest := int32(len(m.leaders))
	for _, list := range m.narrow(it) {
		earliest = m.search(list, it, earliest)
	}
	if int(earliest) == len(m.leaders) {
		it.number = earliest
		m.leaders, m.summaries, m.tried = append(m.leaders, it), append(m.summaries, it.summary), append(m.tried, nil)
	}
	return m.leaders[earliest]
}

// narrow returns the fewest candidates that it is worth asking for.
func (m *matcher) narrow(it *item) candidates {
	m.best = append(m.best[:0], m.summaries)
	if len(m.leaders) <= fewEnough {
		return m.best
	}
	if m.indexes == nil {
		m.indexes = newIndexes(m.rule)
		m.indexed = make([]int, len(m.indexes))
	}
	for i, x := range m.indexes {
		for ; m.indexed[i] < len(m.leaders); m.indexed[i]++ {
			x.add(m.leaders[m.indexed[i]])
		}
		if m.other = x.lookUp(m.other[:0], it); m.other.cost() < m.best.cost() {
			m.best, m.other = m.other, m.best
		}
		if m.best.cost() <= fewEnough {
			break
		}
	}
	return m.best
}

// newIndexes returns those that can help under r, the most often useful first.
func newIndexes(r *rule) []index {
	indexes := []index{}
	if r.MinOverlap > 0 {
		indexes = append(indexes, &prefixIndex{r, map[uint64][]posting{}})
	}
	if r.MinOverlap >= minPartOverlap {
		indexes = append(indexes, &partIndex{rule: r, lists: lists{}})
	}
	if r.siftsByFingerprint() && r.MaxHamming <= maxBlockHamming {
		indexes = append(indexes, &blockIndex{r.MaxHamming + 1, lists{}})
	}
	return indexes
}

// search returns the number of the first match in list, if that is below limit,
// and otherwise limit.
func (m *matcher) search(list []summary, it *item, limit int32) int32 {
	for {
		list = skipFar(list, it.summary, m.rule, limit)
		if len(list) == 0 {
			return limit
		}
		if n := list[0].number; m.tried[n] != it {
			if m.tried[n] = it; m.overlaps(it, m.leaders[n]) && m.fingerprintsAgree(it, m.leaders[n]) {
				return n
			}
		}
		list = list[1:]
	}
}

// skipFar returns list from the first leader below limit that may match s.
func skipFar(list []summary, s summary, r *rule, limit int32) []summary {
	// No match is larger than s.size/MinOverlap, which gives a bound that needs
	// no arithmetic in the loop. It comes first as it is the one that rarely passes.
	sketchBits, hamming := 64, r.MaxHamming
	if r.MinOverlap > 0 {
		sketchBits = int(min(r.mostUnshared(int(s.size)), 64))
	}
	for i := range list {
		c := &list[i]
		if c.number >= limit {
			break
		}
		unshared := bits.OnesCount64(c.sketch ^ s.sketch)
		if unshared <= sketchBits && bits.OnesCount64(c.fingerprint^s.fingerprint) <= hamming &&
			r.allows(max(unshared, int(c.size-s.size), int(s.size-c.size)), int(c.size), int(s.size)) {
			return list[i:]
		}
	}
	return nil
}

// fingerprintsAgree makes the test of fingerprints, if skipFar could not.
func (m *matcher) fingerprintsAgree(it, leader *item) bool {
	if m.siftsByFingerprint() || m.MaxHamming == 64 {
		return true
	}
	for _, each := range []*item{it, leader} {
		if each.lateFingerprint == nil {
			each.lateFingerprint = new(m.hasher.fingerprint(each.form))
		}
	}
	return bits.OnesCount64(*it.lateFingerprint^*leader.lateFingerprint) <= m.MaxHamming
}

// overlaps reports whether two items of one bucket overlap enough.
func (m *matcher) overlaps(it, leader *item) bool {
	if m.MinOverlap == 0 {
		return true
	}
	if !m.hasTokens {
		m.tokens.load(it.tokens)
		m.hasTokens = true
	}
	if enough := m.tokens.jaccard(leader.tokens) >= m.MinOverlap; !enough || !hasPairs(it.form) {
		return enough
	}
	if !m.hasGrams {
		m.grams.fill(m.seed, grams(it.form))
		m.hasGrams = true
	}
	if leader.grams == nil {
		m.spare.fill(m.seed, grams(leader.form))
		leader.grams = slices.Clone(m.spare.members)
	}
	return m.grams.jaccard(leader.grams) >= m.MinOverlap
}
