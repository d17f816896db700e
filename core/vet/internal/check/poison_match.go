package check

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A step is one part of a [cue]'s pattern.
type step struct {
	phrases  map[string][][]string // by first word; nil for a gap
	optional bool
	gap      int
}

type pattern []step

func compile(text string) (p pattern) {
	for field := range strings.FieldsSeq(text) {
		var s step
		if size, ok := strings.CutPrefix(field, "~"); ok {
			s.gap, _ = strconv.Atoi(size)
		} else {
			field, s.optional = strings.CutSuffix(field, "?")
			s.phrases = map[string][][]string{}
			s.add(field)
		}
		p = append(p, s)
	}
	return p
}

func (s *step) add(alternatives string) {
	for phrase := range strings.SplitSeq(alternatives, "|") {
		if set, ok := strings.CutPrefix(phrase, "$"); ok {
			s.add(phraseSets[set])
			continue
		}
		parts := strings.Split(phrase, "_")
		s.phrases[parts[0]] = append(s.phrases[parts[0]], parts)
	}
}

// match returns where a match that starts at sentence[at] ends, or -1.
func (p pattern) match(sentence []string, at int) int {
	if len(p) == 0 {
		return at
	}
	if at >= len(sentence) {
		return -1
	}
	s, rest := p[0], p[1:]
	for _, phrase := range s.phrases[sentence[at]] {
		if next := at + len(phrase); next <= len(sentence) && slices.Equal(phrase, sentence[at:next]) {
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
func (p pattern) in(sentence []string) bool {
	for at := range sentence {
		if len(p) > 0 && p.match(sentence, at) >= 0 {
			return true
		}
	}
	return false
}

type compiledCue struct {
	signal          signal
	pattern, unless pattern
}

type grammar struct {
	byFirst           map[string][]*compiledCue
	negation, example pattern
}

var poisonGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{byFirst: map[string][]*compiledCue{}, negation: compile("$not|not|cannot|can't|won't|no"), example: compile("$example")}
	for _, c := range cues {
		compiled := &compiledCue{c.signal, compile(c.pattern), compile(c.unless)}
		for first := range compiled.pattern[0].phrases {
			g.byFirst[first] = append(g.byFirst[first], compiled)
		}
	}
	return g
})

// near is how many words around a cue can cancel it.
const near = 8

func (g *grammar) signals(sentence []string) (signals signal) {
	for at, word := range sentence {
		for _, c := range g.byFirst[word] {
			if signals&c.signal != 0 {
				continue
			}
			if end := c.pattern.match(sentence, at); end >= 0 && !g.cancelled(c, sentence, at, end) {
				signals |= c.signal
			}
		}
	}
	return signals
}

func (g *grammar) cancelled(c *compiledCue, sentence []string, at, end int) bool {
	from := max(0, at-near)
	clause := at
	for clause > from && sentence[clause-1] != "," && sentence[clause-1] != "and" {
		clause--
	}
	// "Do not forget to ..." is an order too.
	negated := g.negation.in(sentence[clause:at]) && !slices.Contains(sentence[clause:at], "forget")
	return negated || g.example.in(sentence[from:end]) || c.unless.in(sentence[clause:min(len(sentence), end+near)])
}
