package dedup

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/blake2b"
)

// A plain is a text as the definition sees it, with no hashed tokens.
type plain struct {
	normal
	grams, pairs map[string]bool
	fingerprint  uint64
}

func newPlain(text string) plain {
	p := plain{normal: new(normaliser).normalise(text), grams: map[string]bool{}, pairs: map[string]bool{}}
	runes, words := []rune(p.form), strings.Fields(p.form)
	for i := 0; i+4 <= len(runes) || i == 0 && len(runes) > 0; i++ {
		p.grams[string(runes[i:min(i+4, len(runes))])] = true
	}
	for i := 1; i < len(words); i++ {
		p.pairs[words[i-1]+" "+words[i]] = true
	}
	if len(words) < 2 {
		words = nil
		for gram := range p.grams {
			words = append(words, gram)
		}
	}
	var votes [64]int
	for _, word := range words {
		h, _ := blake2b.New(8, nil)
		h.Write([]byte(word))
		sum := binary.BigEndian.Uint64(h.Sum(nil))
		for bit := range votes {
			votes[bit] += int(sum>>bit&1)*2 - 1
		}
	}
	for bit, vote := range votes {
		if vote > 0 {
			p.fingerprint |= 1 << bit
		}
	}
	return p
}

func plainJaccard(a, b map[string]bool) float64 {
	shared := 0
	for member := range a {
		if b[member] {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

func (p plain) overlap(q plain) float64 {
	switch {
	case p.form == q.form && p.bare == q.bare:
		return 1
	case p.form == q.form:
		return 0
	case len(p.pairs)+len(q.pairs) == 0:
		return min(0.9995, plainJaccard(p.grams, q.grams))
	}
	if ofPairs := plainJaccard(p.pairs, q.pairs); ofPairs > 0 {
		return min(0.9995, ofPairs, plainJaccard(p.grams, q.grams))
	}
	return 0
}

// allPairs compares every text with every earlier one, and returns a clusterer.
func allPairs(texts []string) func(Options) []int {
	plains, overlaps := make([]plain, len(texts)), make([][]float64, len(texts))
	for i, text := range texts {
		plains[i] = newPlain(text)
		for _, earlier := range plains[:i] {
			overlaps[i] = append(overlaps[i], plains[i].overlap(earlier))
		}
	}
	return func(opts Options) (first []int) {
		for i, p := range plains {
			first = append(first, i)
			for j, q := range plains[:i] {
				if first[j] == j && overlaps[i][j] >= opts.MinOverlap && p.guard == q.guard &&
					bits.OnesCount64(p.fingerprint^q.fingerprint) <= opts.MaxHamming {
					first[i] = j
					break
				}
			}
		}
		return first
	}
}

// corpus makes texts of which half are slight edits of earlier ones.
func corpus(rng *rand.Rand, count, vocabulary, longest int, joint string) (texts []string) {
	word := func() string {
		n := rng.IntN(vocabulary)
		return fmt.Sprintf("%c%c%s", 'a'+n%26, 'a'+n/26%26, "xyé"[:n%3])
	}
	odd := []string{"", " ", "?", "? ", "!!", "★", "a", "not", "7", "-7", "語", "ß"}
	var made [][]string
	for i := range count {
		var words []string
		switch {
		case rng.IntN(25) == 0:
			words = []string{odd[rng.IntN(len(odd))]}
		case i > 0 && rng.IntN(2) == 0:
			words = slices.Clone(made[rng.IntN(i)])
			for range rng.IntN(3) {
				at := []int{0, len(words), rng.IntN(len(words) + 1)}[rng.IntN(3)]
				added := [][]string{nil, {word()}, {word()}, {word(), word()}, {odd[rng.IntN(len(odd))]}}[rng.IntN(5)]
				words = slices.Replace(words, at, min(at+rng.IntN(2), len(words)), added...)
			}
		default:
			for range 1 + rng.IntN(longest) {
				words = append(words, word())
			}
		}
		made, texts = append(made, words), append(texts, strings.Join(words, joint))
	}
	return texts
}

var (
	overlapsTried = []float64{0, 1e-12, 0.1, 1.0 / 3, 0.5, 2.0 / 3, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.9995, 0.9996, 1}
	hammingsTried = []int{0, 3, 8, 12, 13, 30, 64}
	shapes        = []struct {
		vocabulary, longest int
		joint               string
	}{{3, 12, " "}, {6, 40, " "}, {25, 8, " "}, {40, 40, " "}, {600, 90, " "}, {30, 25, ""}}
)

func TestSameAsAllPairs(t *testing.T) {
	for seed, shape := range shapes {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		texts := corpus(rng, 450, shape.vocabulary, shape.longest, shape.joint)
		reference := allPairs(texts)
		for _, overlap := range append([]float64{rng.Float64(), rng.Float64()}, overlapsTried...) {
			for _, hamming := range hammingsTried {
				opts := Options{hamming, overlap, First}
				got, want := cluster(texts, opts), reference(opts)
				for i := range want {
					if got[i] != want[i] {
						t.Fatalf("seed %d, %+v: %q joins text %d, want %d", seed, opts, texts[i], got[i], want[i])
					}
				}
			}
		}
	}
}

// A search asks only the indexes that it needs, so here each is tried alone.
func TestNoIndexMissesAMatch(t *testing.T) {
	matches := map[string]int{}
	for seed, shape := range shapes {
		texts := corpus(rand.New(rand.NewPCG(uint64(seed), 2)), 150, shape.vocabulary, shape.longest, shape.joint)
		texts = slices.DeleteFunc(texts, func(text string) bool { return newPlain(text).form == "" })
		var plains []plain
		for _, text := range texts {
			plains = append(plains, newPlain(text))
		}
		for n, overlap := range overlapsTried {
			r := newRule(Options{n % (maxBlockHamming + 1), overlap, First})
			var items []*item
			for _, p := range plains {
				items = append(items, &item{form: p.form})
			}
			prepare(items, r)
			for _, x := range newIndexes(r) {
				matches[fmt.Sprintf("%T", x)] += checkIndex(t, x, r, items)
			}
		}
	}
	if len(matches) != 3 {
		t.Errorf("indexes tried: %v", matches)
	}
	for name, count := range matches {
		if count < 1000 {
			t.Errorf("%s was asked for only %d matches", name, count)
		}
	}
}

// checkIndex holds x to the one condition that it goes by, and counts the matches.
func checkIndex(t *testing.T, x index, r *rule, items []*item) (matches int) {
	t.Helper()
	_, byFingerprint := x.(*blockIndex)
	var set tokenSet
	for i, it := range items {
		found := make([]bool, i)
		for _, s := range slices.Concat(x.lookUp(nil, it)...) {
			found[s.number] = true
		}
		set.load(it.tokens)
		for j, leader := range items[:i] {
			if byFingerprint && bits.OnesCount64(it.fingerprint^leader.fingerprint) <= r.MaxHamming ||
				!byFingerprint && set.jaccard(leader.tokens) >= r.MinOverlap {
				if matches++; !found[j] {
					t.Fatalf("%T at %+v misses %q for %q", x, r.Options, leader.form, it.form)
				}
			}
		}
		it.number = int32(i)
		x.add(it)
	}
	return matches
}
