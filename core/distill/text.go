package distill

import (
	"bytes"
	"slices"
)

const elision = "[...]"

// sentences is a text, with where each sentence starts and the last one ends.
type sentences struct {
	text   []byte
	starts []uint32
}

func splitSentences(text []byte) sentences {
	const marks = ".!?"
	text = trim(text)
	find := func(k, from int) int {
		if i := bytes.IndexByte(text[from:], marks[k]); i >= 0 {
			return from + i
		}
		return len(text)
	}
	var next [len(marks)]int
	most := 2
	for k := range next {
		next[k], most = find(k, 0), most+bytes.Count(text, []byte{marks[k]})
	}
	starts := make([]uint32, 1, min(most, len(text)/2+2))
	for at := slices.Min(next[:]); at < len(text); at = min(next[0], next[1], next[2]) {
		after := skipSpace(text, at+1)
		if after > at+1 {
			starts = append(starts, uint32(after))
		}
		k := slices.Index(next[:], at)
		next[k] = find(k, after)
	}
	if len(text) > 0 {
		starts = append(starts, uint32(len(text)))
	}
	return sentences{text, starts}
}

func (s sentences) count() int      { return len(s.starts) - 1 }
func (s sentences) at(i int) []byte { return trimEnd(s.text[s.starts[i]:s.starts[i+1]]) }

// choose returns sentences in the order of their scores: the most query words
// first, and then the nearest to either end. It leaves markers out of account,
// and takes the first whatever its length.
func (s sentences) choose(room int, want wanted) (taken []int) {
	n, total := s.count(), 0
	ranks, order := want.rankTexts(n, s.at), []rank{0}
	if ranks != nil {
		order = levels(ranks)
	}
	for _, level := range order {
		for k := 0; k < n && total+len("a ") <= room; k++ {
			i := inwards(k, n)
			if ranks != nil && ranks[i] != level {
				continue
			}
			sentence := s.at(i)
			if len(taken) > 0 && len(sentence)/4 > room-total {
				continue
			}
			if cost := length(sentence) + 1; len(taken) == 0 || total+cost <= room {
				taken, total = append(taken, i), total+cost
			}
		}
	}
	return taken
}

// cutSentences gives up the last sentences chosen until the markers fit as well.
// It fails if the best sentence is too long by itself.
func cutSentences(text []byte, room int, want wanted) (c cutting, ok bool) {
	s := splitSentences(text)
	taken := s.choose(room, want)
	kept, size := map[int]bool{}, -len(" ")-len(elision+" ")
	// cost is what a sentence adds to those kept, with a marker for each stretch.
	cost := func(i int) int {
		cost := length(s.at(i)) + len(" ") + len(elision+" ")
		for _, beside := range [...]int{i - 1, i + 1} {
			if kept[beside] {
				cost -= len(elision + " ")
			}
		}
		return cost
	}
	for _, i := range taken {
		size, kept[i] = size+cost(i), true
	}
	for ; size > room && len(taken) > 0; taken = taken[:len(taken)-1] {
		last := taken[len(taken)-1]
		size, kept[last] = size-cost(last), false
	}
	if len(taken) == 0 {
		return c, false
	}
	slices.Sort(taken)
	for k, i := range taken {
		if k > 0 && !kept[i-1] {
			c.text = append(c.text, " "+elision...)
		}
		if k > 0 {
			c.text = append(c.text, ' ')
		}
		c.text = append(c.text, s.at(i)...)
	}
	if gaps := gapsBetween(taken, s.count()); len(gaps) > 0 {
		c.cuts, c.sentences = []*cut{s.cut(gaps)}, complement(gaps, s.count())
	}
	return c, true
}

func (s sentences) cut(gaps []Range) *cut {
	c := &cut{Drop: Drop{Kind: SentencesDropped, Path: textPath}}
	for _, gap := range gaps {
		c.Count += gap[1] - gap[0]
	}
	c.pieces = func(yield func([]byte) bool) {
		space := []byte{' '}
		for _, gap := range gaps {
			for i := gap[0]; i < gap[1]; i++ {
				if i > gaps[0][0] && !yield(space) || !yield(s.at(i)) {
					return
				}
			}
		}
	}
	return c
}
