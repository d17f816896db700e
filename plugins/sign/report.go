package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	cosignature "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/policy"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// A report is what a verb prints. Each fills in the parts that it got to.
type report struct {
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"` // of a gap too, whose own it hides
	*verdict.Gap

	Kind   string `json:"kind,omitempty"`
	Origin string `json:"origin,omitempty"`
	VKey   string `json:"vkey,omitempty"`
	Rows   *int64 `json:"rows,omitempty"`
	Root   string `json:"root,omitempty"`

	Line  int64           `json:"line,omitempty"`
	Index *int64          `json:"index,omitempty"`
	Row   json.RawMessage `json:"row,omitempty"`

	LedgerRows    *int64 `json:"ledger_rows,omitempty"`
	UncoveredRows *int64 `json:"uncovered_rows,omitempty"`

	Checkpoint string `json:"checkpoint,omitempty"`
	Proof      string `json:"proof,omitempty"`

	VouchedBy string          `json:"vouched_by,omitempty"`
	Quorum    string          `json:"quorum,omitempty"`
	Witnesses []witnessReport `json:"witnesses,omitzero"`
	Counts    *verdict.Counts `json:"witness_counts,omitempty"`
	Timestamp *stampReport    `json:"timestamp,omitempty"`

	Notes []string `json:"notes"`
}

type witnessReport struct {
	Name    string          `json:"name"`
	Verdict verdict.Verdict `json:"verdict"`
	Time    string          `json:"time,omitempty"`
	Reason  string          `json:"reason,omitempty"`
}

type stampReport struct {
	Verdict   *verdict.Verdict `json:"verdict,omitempty"` // nil where it was only fetched or copied
	Time      string           `json:"time,omitempty"`
	Authority string           `json:"authority,omitempty"`
	File      string           `json:"file,omitempty"`
	Reason    string           `json:"reason,omitempty"`
}

// An answer is a witness's cosignature, or why there is none.
type answer struct {
	signature note.Signature
	err       error
}

func newReport() *report { return &report{Notes: []string{}} }

func (r *report) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *report) describe(c *checkpoint.Checkpoint) {
	r.Origin, r.Rows, r.Root = c.Origin, &c.Size, c.Root.String()
}

// tally enters an answer for each of the policy's witnesses. One refusal
// outweighs any quorum. lack is the reason to give for a missed one.
func (r *report) tally(p *policy.Policy, policyPath string, answers []answer, lack verdict.Reason) (err error) {
	r.VouchedBy, r.Quorum, r.Witnesses, r.Counts = "owner only", "none", []witnessReport{}, new(verdict.Counts)
	var cosigners []string
	for i, a := range answers {
		w := witnessReport{Name: p.Witnesses[i].Name, Verdict: verdictOf(a.err)}
		if a.err == nil {
			at, _ := cosignature.CoSigV1Timestamp(a.signature) // a verified one has it
			w.Time, r.VouchedBy, cosigners = timeText(at), "owner and witnesses", append(cosigners, w.Name)
		} else if w.Reason = a.err.Error(); w.Verdict == verdict.Broken && err == nil {
			err = brokenf("witness %s: %s", w.Name, w.Reason)
		}
		r.Witnesses = append(r.Witnesses, w)
		r.Counts.Add(w.Verdict)
	}
	switch {
	case !p.Met(cosigners):
		r.Quorum = "missed"
		return worst(err, gapf("a quorum of witnesses", policyPath, lack, "%d of %d witnesses cosigned, which is no quorum", len(cosigners), len(answers)))
	case p.NeedsWitnesses():
		r.Quorum = "met"
	case len(cosigners) == 0:
		r.notef("only the owner vouched: whoever holds the key could sign another history")
	default:
		r.notef("the policy asks for no witness, so the verdict rests on the owner's word alone")
	}
	return err
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func brokenf(format string, args ...any) error { return verdict.Refusal(fmt.Sprintf(format, args...)) }

func gapf(lookedFor, where string, reason verdict.Reason, format string, args ...any) error {
	gap := verdict.Gap{LookedFor: lookedFor, Where: where, Reason: reason, Detail: fmt.Sprintf(format, args...)}
	return gap.AsError()
}

// verdictOf is how errors count here: only a [verdict.Refusal] accuses.
func verdictOf(err error) verdict.Verdict {
	if err == nil {
		return verdict.Verified
	}
	if _, ok := errors.AsType[verdict.Refusal](err); ok {
		return verdict.Broken
	}
	return verdict.CouldNotLook
}

// worst returns the first finding, or else the first other error.
func worst(errs ...error) (first error) {
	for _, err := range errs {
		if verdictOf(err) == verdict.Broken {
			return err
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// finish prints r with the verdict that err stands for. The host puts err on stderr.
func finish(c *sdk.Call, r *report, err error) (sdk.Outcome, error) {
	if _, ok := errors.AsType[*sdk.UsageError](err); ok {
		return sdk.CouldNotLook, err
	}
	r.Verdict, r.Reason, r.Gap = conclusion(err)
	return sdk.Outcome(r.Verdict.String()), worst(err, printJSON(c, r))
}

// conclusion returns the first keys of a report that ends with err.
func conclusion(err error) (v verdict.Verdict, reason string, gap *verdict.Gap) {
	if failed, ok := errors.AsType[*verdict.GapError](err); ok {
		reason, gap = failed.Detail, &failed.Gap
	} else if err != nil {
		reason = err.Error()
	}
	return verdictOf(err), reason, gap
}

// printJSON prints only ASCII, so that no row or name can drive a terminal.
func printJSON(c *sdk.Call, value any) error {
	text, err := canon.Form{KeepOrder: true, ASCII: true, Indent: 1}.Line(value)
	if err == nil {
		_, err = c.Stdout.Write(text)
	}
	return err
}
