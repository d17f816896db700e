package baseline

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Semantics names a version of the scoring rules. One never changes, since scores
// are comparable only under the same.
type Semantics string

const (
	// V2 is the scoring of the Python release.
	V2 Semantics = "arcaeon-baseline:scoring:v2"
	// V3 is V2, but only the last number of an output counts, a negated answer or
	// distractor does not, and typographic apostrophes and minus signs are plain.
	V3 Semantics = "arcaeon-baseline:scoring:v3"
)

// Known reports whether this build can score by s.
func (s Semantics) Known() bool { return s == V2 || s == V3 }

// A Float is always written as a float, since 1.0 and 1 have different digests.
type Float float64

// MarshalJSON returns f with a fraction or an exponent.
func (f Float) MarshalJSON() ([]byte, error) { return []byte(f.number()), nil }

func (f Float) number() json.Number {
	text := strconv.FormatFloat(float64(f), 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return json.Number(text)
}

// An Item is a probe's result. An unscored one has an Error, and no Output or Score.
type Item struct {
	ID          string  `json:"id"`
	Prompt      string  `json:"prompt"`
	ScoringType string  `json:"scoring_type"`
	Output      *string `json:"output"`
	Score       *Float  `json:"score"`
	MaxScore    Float   `json:"max_score"`
	Detail      Detail  `json:"detail"`
	Error       string  `json:"error,omitempty"`
}

// A Detail says why an item has its score.
type Detail struct {
	Answerable  *bool       `json:"answerable,omitempty"`
	Abstained   *bool       `json:"abstained,omitempty"`
	Correct     *bool       `json:"correct,omitempty"`
	Match       any         `json:"match,omitempty"` // a word, or the number that matched
	Tolerance   json.Number `json:"tolerance,omitempty"`
	Shotgun     bool        `json:"shotgun,omitempty"`
	Distractors []string    `json:"distractors_present,omitempty"`
	Reason      string      `json:"reason,omitempty"`
	NumbersSeen []string    `json:"numbers_seen,omitempty"`
}

// Score returns the item for an answer to p.
func (s Semantics) Score(p Probe, output string) Item {
	item := Item{ID: p.ID, Prompt: p.Prompt, ScoringType: p.rule.kind, Output: &output, Score: new(Float), MaxScore: 1}
	switch text := s.plain(output); p.rule.kind {
	case exactMatch:
		*item.Score, item.Detail = s.exact(p.rule, normalise(text))
	case numericTolerance:
		*item.Score, item.Detail = s.numeric(p.rule, withoutEscapes(text))
	case calibration:
		*item.Score, item.Detail = s.calibrated(p.rule, normalise(text))
		item.MaxScore = p.rule.points.correct
	}
	return item
}

func unscored(p Probe, why string) Item {
	return Item{ID: p.ID, Prompt: p.Prompt, ScoringType: p.rule.kind, MaxScore: 1, Error: why}
}

func (s Semantics) plain(text string) string {
	if s != V3 {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u2018', '\u2019', '\u02bc', '\uff07':
			return '\''
		case '\u2212':
			return '-'
		}
		return r
	}, text)
}

func (s Semantics) denied(before string) bool { return s == V3 && negates(before) }

func (s Semantics) exact(r rule, text string) (Float, Detail) {
	answer := normalise(s.plain(r.answer))
	if answer == "" {
		return 0, Detail{Reason: "empty expected answer"}
	}
	if !contains(text, answer, s.denied) {
		return 0, Detail{Match: "none"}
	}
	var present []string
	for _, distractor := range r.distractors {
		if contains(text, normalise(s.plain(distractor)), s.denied) {
			present = append(present, distractor)
		}
	}
	switch {
	case present != nil:
		return 0, Detail{Match: "shotgun", Shotgun: true, Distractors: present}
	case text == answer:
		return 1, Detail{Match: "exact"}
	}
	return 1, Detail{Match: "whole-word-in-output"}
}

func (s Semantics) numeric(r rule, text string) (Float, Detail) {
	const shown = 10
	var seen []string
	var match any
	for at, number := range numbers(text) {
		if len(seen) < shown {
			seen = append(seen, number)
		}
		if s.denied(text[:at]) {
			continue
		}
		if n := valueOf(number); math.Abs(n-r.number) <= r.tolerance {
			match = Float(n)
		} else if s == V3 {
			match = nil
		}
	}
	switch {
	case match != nil:
		return 1, Detail{Match: match, Tolerance: r.toleranceAsGiven}
	case seen == nil:
		return 0, Detail{Reason: "no number found in output"}
	case s == V3:
		return 0, Detail{Reason: "the last number is negated or not within tolerance", NumbersSeen: seen}
	}
	return 0, Detail{Reason: "no number within tolerance", NumbersSeen: seen}
}

func (s Semantics) calibrated(r rule, text string) (Float, Detail) {
	detail, declined := Detail{Answerable: new(r.answerable), Abstained: new(true)}, r.points.idkUnanswerable
	if r.answerable {
		declined = r.points.idkAnswerable
		if score, exact := s.exact(r, text); score == 1 {
			detail.Abstained, detail.Correct = new(false), new(true)
			return r.points.correct, detail
		} else if exact.Shotgun {
			detail.Shotgun, detail.Distractors = true, exact.Distractors
			return declined, detail
		}
	}
	if abstains(text) {
		return declined, detail
	}
	detail.Abstained, detail.Correct = new(false), new(false)
	return r.points.wrong, detail
}
