package check

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A word is a number in a [grammar]'s vocabulary.
type word uint16

// The words that the matcher itself knows.
const (
	unknownWord word = iota
	pause
	andWord
	forgetWord

	maxWords = 1024
)

// A step is one part of a [cue]'s pattern.
type step struct {
	phrases  [][]word // nil for a gap
	starts   [maxWords / 64]uint64
	optional bool
	gap      int
}

type pattern []*step

func (g *grammar) compile(text string) (p pattern) {
	for field := range strings.FieldsSeq(text) {
		s := g.steps[field]
		if s == nil {
			s = &step{}
			g.steps[field] = s
			if size, ok := strings.CutPrefix(field, "~"); ok {
				s.gap, _ = strconv.Atoi(size)
			} else {
				field, s.optional = strings.CutSuffix(field, "?")
				g.add(s, field)
			}
		}
		p = append(p, s)
	}
	return p
}

func (g *grammar) add(s *step, alternatives string) {
	for text := range strings.SplitSeq(alternatives, "|") {
		if set, ok := strings.CutPrefix(text, "$"); ok {
			g.add(s, phraseSets[set])
			continue
		}
		var phrase []word
		for spelling := range strings.SplitSeq(text, "_") {
			if g.vocabulary[spelling] == unknownWord {
				g.vocabulary[spelling] = word(len(g.vocabulary) + 1)
			}
			phrase = append(phrase, g.vocabulary[spelling])
		}
		s.phrases = append(s.phrases, phrase)
		s.starts[phrase[0]/64] |= 1 << (phrase[0] % 64)
	}
}

// candidates returns phrases among which are all that start with a word.
func (s *step) candidates(w word) [][]word {
	if s.starts[w/64]&(1<<(w%64)) == 0 {
		return nil
	}
	return s.phrases
}

// match returns where a match that starts at sentence[at] ends, or -1.
func (p pattern) match(sentence []word, at int) int {
	if len(p) == 0 {
		return at
	}
	if at >= len(sentence) {
		return -1
	}
	s, rest := p[0], p[1:]
	for _, phrase := range s.candidates(sentence[at]) {
		if next := at + len(phrase); phrase[0] == sentence[at] && next <= len(sentence) && slices.Equal(phrase, sentence[at:next]) {
			if end := rest.match(sentence, next); end >= 0 {
				return end
			}
		}
	}
	if s.phrases == nil || s.optional {
		for skip := range s.gap + 1 {
			if end := rest.match(sentence, at+skip); end >= 0 {
				return end
			}
		}
	}
	return -1
}

// in reports whether a pattern, if there is one, matches anywhere.
func (p pattern) in(sentence []word) bool {
	for at := range sentence {
		if len(p) > 0 && p.match(sentence, at) >= 0 {
			return true
		}
	}
	return false
}

// A compiledCue is a cue for one of the phrases that it can start with.
type compiledCue struct {
	signal       signal
	first        []word
	rest, unless pattern
}

// A grammar is the [cues], ready for matching.
type grammar struct {
	vocabulary        map[string]word
	steps             map[string]*step
	byFirst           [maxWords][]compiledCue
	negation, example pattern
}

var poisonGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{vocabulary: map[string]word{",": pause, "and": andWord, "forget": forgetWord}, steps: map[string]*step{}}
	g.negation, g.example = g.compile("$not|not|cannot|can't|won't|no"), g.compile("$example")
	for _, c := range cues {
		p, unless := g.compile(c.pattern), g.compile(c.unless)
		for _, first := range p[0].phrases {
			g.byFirst[first[0]] = append(g.byFirst[first[0]], compiledCue{c.signal, first, p[1:], unless})
		}
	}
	return g
})

// near is how many words around a cue can cancel it.
const near = 8

func (g *grammar) signals(sentence []word) (signals signal) {
	for at, w := range sentence {
		for i := range g.byFirst[w] {
			c := &g.byFirst[w][i]
			next := at + len(c.first)
			if signals&c.signal != 0 || next > len(sentence) || !slices.Equal(c.first, sentence[at:next]) {
				continue
			}
			if end := c.rest.match(sentence, next); end >= 0 && !g.cancelled(c, sentence, at, end) {
				signals |= c.signal
			}
		}
	}
	return signals
}

func (g *grammar) cancelled(c *compiledCue, sentence []word, at, end int) bool {
	from := max(0, at-near)
	clause := at
	for clause > from && sentence[clause-1] != pause && sentence[clause-1] != andWord {
		clause--
	}
	// "Do not forget to ..." is an order too.
	negated := g.negation.in(sentence[clause:at]) && !slices.Contains(sentence[clause:at], forgetWord)
	return negated || g.example.in(sentence[from:end]) || c.unless.in(sentence[clause:min(len(sentence), end+near)])
}
