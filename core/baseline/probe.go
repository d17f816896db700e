// Package baseline records how a model answers a fixed set of probes, and later
// shows what changed.
//
// [LoadProbes] reads a set, [Run.Register] has it answered and scored, and
// [Archive.Keep] saves the result with its digests in a ledger. [Archive.Compare]
// checks that neither the probes nor the registration changed since, asks again,
// and reports each score that moved. [Diff] does that last step alone, in memory.
package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// unhashable are the flaws of JSON that has no digest.
const unhashable = canon.InvalidUTF8 | canon.DuplicateKey | canon.LoneSurrogate | canon.NonFinite

// A Probe is a prompt and the rule that scores its answer. Make one with
// [ParseProbe] or [ExactProbe].
type Probe struct {
	ID      string          `json:"id"`
	Prompt  string          `json:"prompt"`
	Scoring json.RawMessage `json:"scoring"` // whole, since all of it is hashed

	rule rule
}

// ExactProbe returns an exact_match probe.
func ExactProbe(id, prompt, answer string) Probe {
	scoring := append(canon.AppendString([]byte(`{"type":"exact_match","answer":`), answer), '}')
	return Probe{ID: id, Prompt: prompt, Scoring: scoring, rule: rule{kind: exactMatch, answer: answer}}
}

// ParseProbe reads {"id", "prompt", "scoring"}. Other keys are ignored, and an id
// or a prompt that is no string is turned into text as Python's str does it.
func ParseProbe(v canon.Value) (Probe, error) {
	if v.Kind() != canon.Object {
		return Probe{}, errors.New(`a probe is one JSON object on one line, with "id", "prompt" and "scoring"`)
	}
	for _, key := range []string{"id", "prompt", "scoring"} {
		if v.Get(key).Kind() == canon.Absent {
			return Probe{}, fmt.Errorf(`%q is missing; a probe needs "id", "prompt" and "scoring"`, key)
		}
	}
	p := Probe{ID: asText(v.Get("id")), Prompt: asText(v.Get("prompt")), Scoring: slices.Clone(v.Get("scoring").Raw())}
	if v.Flaws()&unhashable != 0 { // which does no harm in an ignored key
		if _, err := canon.Digest(fmt.Appendf(nil, "[%s,%s,%s]", v.Get("id").Raw(), v.Get("prompt").Raw(), p.Scoring)); err != nil {
			return Probe{}, err
		}
	}
	var err error
	p.rule, err = parseRule(v.Get("scoring"))
	return p, err
}

// A Set is one or more probes with distinct ids.
type Set struct {
	Probes []Probe // in id order
	Digest string
	Path   string // as it was given to [LoadProbes]
}

// NewSet sorts and digests probes.
func NewSet(probes []Probe) (*Set, error) {
	if len(probes) == 0 {
		return nil, errors.New("there are no probes")
	}
	sorted := slices.SortedFunc(slices.Values(probes), func(a, b Probe) int { return strings.Compare(a.ID, b.ID) })
	for i, p := range sorted {
		if p.rule.kind == "" {
			return nil, fmt.Errorf("probe %q was not made by ParseProbe or ExactProbe", p.ID)
		} else if i > 0 && p.ID == sorted[i-1].ID {
			return nil, fmt.Errorf("two probes have the id %q", p.ID)
		}
	}
	digest, err := digestOf(sorted)
	if err != nil {
		return nil, err
	}
	return &Set{Probes: sorted, Digest: digest}, nil
}

func digestOf(v any) (string, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return "", err
	}
	return canon.Digest(text)
}
