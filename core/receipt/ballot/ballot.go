// Package ballot makes the bodies of ballot receipts. A ballot is a grader's
// result for one trainee in one scenario, and its receipt shows that it has not
// changed since. [ReadRoster] reads a whole class's from a spreadsheet.
package ballot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

// Kind is the "kind" of a ballot receipt, and its usual namespace.
const Kind = "ballot"

// A Ballot is a grader's result, and whose it is.
type Ballot struct {
	Result   json.RawMessage // an object of any shape
	Trainee  string
	Scenario string

	// The rest are optional.
	Grader, Issuer, Cohort string
	Timestamp              string // as [receipt.ParseTime] returns it; it is the time of issue too
}

type subject struct {
	Trainee  string `json:"trainee"`
	Scenario string `json:"scenario"`
	Grader   string `json:"grader"`
}

type check struct {
	Ballot json.RawMessage `json:"ballot"`
	Digest string          `json:"ballot_digest"`
	subject
	Timestamp *string `json:"timestamp"`
}

type extra struct {
	Issuer string `json:"issuer,omitempty"`
	Cohort string `json:"cohort,omitempty"`
}

// Body returns what the ballot's receipt is to state.
func (b Ballot) Body() (receipt.Body, error) {
	if trim(b.Trainee) == "" || trim(b.Scenario) == "" {
		return receipt.Body{}, errors.New("a ballot needs a trainee and a scenario")
	}
	for _, name := range []string{b.Trainee, b.Scenario, b.Grader, b.Issuer, b.Cohort} {
		if !utf8.ValidString(name) {
			return receipt.Body{}, fmt.Errorf("%.60q is not UTF-8; give it in that encoding", name)
		}
	}
	digest, err := canon.Digest(b.Result)
	if err != nil {
		return receipt.Body{}, fmt.Errorf("the ballot of %.60q: %w", b.Trainee, err)
	}
	c := check{Ballot: b.Result, Digest: digest, subject: subject{b.Trainee, b.Scenario, cmp.Or(trim(b.Grader), "(unspecified)")}}
	if b.Timestamp != "" {
		c.Timestamp = &b.Timestamp
	}
	return receipt.Body{
		Kind: Kind, IssuedAt: b.Timestamp, Subject: c.subject, Checks: []any{c}, Extra: extra{trim(b.Issuer), trim(b.Cohort)},
		Scope: receipt.Scope{
			Proves:       []string{"this ballot, for the trainee and scenario named, has not changed since the receipt was issued"},
			DoesNotProve: []string{"that the score is right or fair", "that this was the trainee's first or only attempt"},
			Method:       "The ballot is copied into the receipt, whose digest is a row of a hash-chained ledger.",
		},
	}, nil
}

// ReadResult reads a file that holds a grader's result, one JSON object.
func ReadResult(path string) (json.RawMessage, error) {
	object, err := receipt.ReadObject(path)
	return object.Raw(), err
}
