package dedup

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

func hasPairs(form string) bool { return strings.Contains(form, " ") }

// pairs yields each two adjacent words of a form that has some.
func pairs(form string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, second := 0, strings.IndexByte(form, ' ')+1
		for at := second; at <= len(form); at++ {
			if at == len(form) || form[at] == ' ' {
				if !yield(form[first:at]) {
					return
				}
				first, second = second, at+1
			}
		}
	}
}

// grams yields each run of four code points, or a shorter form whole.
func grams(form string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var starts [4]int
		count := 0
		for at := range form {
			if count >= 4 && !yield(form[starts[count%4]:at]) {
				return
			}
			starts[count%4] = at
			count++
		}
		if count > 0 {
			yield(form[starts[count%4]:])
		}
	}
}

// A token stands for a pair or a gram. It is a hash under a random seed, so no
// input can be made to collide, and it is never 0.
type token = uint64

// A tokenSet is a hash table that is cheap to fill again and again.
type tokenSet struct {
	slots   []token
	members []token
}

// fill replaces the members with the tokens of pieces.
func (s *tokenSet) fill(seed maphash.Seed, pieces iter.Seq[string]) {
	s.members = s.members[:0]
	for piece := range pieces {
		s.members = append(s.members, max(maphash.String(seed, piece), 1))
	}
	s.load(s.members)
}

// load replaces the members with tokens, less repeats.
func (s *tokenSet) load(tokens []token) {
	size := 2 << bits.Len(uint(len(tokens)))
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
	s.members = s.members[:0]
	for _, t := range tokens {
		if slot := s.find(t); *slot == 0 {
			*slot, s.members = t, append(s.members, t)
		}
	}
}

// find returns the slot that holds t, or the free one where it belongs.
func (s *tokenSet) find(t token) *token {
	for at := t; ; at++ {
		if slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot == t || *slot == 0 {
			return slot
		}
	}
}

// jaccard returns the Jaccard index of s and other, which has no repeats and is
// not empty.
func (s *tokenSet) jaccard(other []token) float64 {
	shared := 0
	for _, t := range other {
		if *s.find(t) != 0 {
			shared++
		}
	}
	return float64(shared) / float64(len(s.members)+len(other)-shared)
}
