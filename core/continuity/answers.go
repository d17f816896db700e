package continuity

import (
	"context"
	"errors"

	"github.com/arcaeon-go/arcaeon/core/baseline"
)

var errNotRestated = errors.New("it was not restated")

// Answers is a [baseline.Runner] of restatements that were already given, by probe
// id. An id that it lacks is a divergence.
type Answers map[string]string

// ReadAnswers reads a JSON object of answers by id. One that is no string is
// spelled as it would be in a manifest. The error is a *verdict.GapError.
func ReadAnswers(path string) (Answers, error) {
	v, err := readObject(path)
	if err != nil {
		return nil, unread("answers by probe id", path, err)
	}
	answers := Answers{}
	for id, answer := range v.Members() {
		answers[id] = spelled(answer)
	}
	return answers, nil
}

// Answer implements [baseline.Runner].
func (a Answers) Answer(_ context.Context, p baseline.Probe) (string, error) {
	answer, ok := a[p.ID]
	if !ok {
		return "", errNotRestated
	}
	return answer, nil
}

// Describe implements [baseline.Runner].
func (Answers) Describe() baseline.RunnerInfo {
	return baseline.RunnerInfo{Type: "callable", Label: "restated"}
}

// strays counts the answers that no probe asks for.
func (a Answers) strays(set *baseline.Set) int {
	n := len(a)
	for _, p := range set.Probes {
		if _, ok := a[p.ID]; ok {
			n--
		}
	}
	return n
}
