package deal

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A row is one of a deal's rows on a tape.
type row struct {
	text         []byte
	number, line int64
	status       ledger.Status
	step         Step
	party        Party
	ts, digest   string
	sound        bool // "shared" has the digest that the row states
}

// value parses the row again: most are never asked for, and a parse is large.
func (r *row) value() canon.Value { return parsed(r.text) }

func (r *row) shared() canon.Value { return r.value().Get("shared") }

// cited returns the digest of the mandate that a mandate or commit row is about.
func (r *row) cited() string { return r.shared().Get("mandate_digest").Text() }

// An extract gathers one deal's rows from the pass that verifies a tape.
type extract struct {
	rows []*row
	// The first line that is torn, too deep to read, or not UTF-8; 0 for none.
	torn, tooDeep, notText int64
	scratch                canon.Doc
}

func (e *extract) options(id string) ledger.Options {
	return ledger.Options{Each: e.visit, Select: func(row canon.Value) bool {
		var space [64]byte
		return string(row.Get("deal").AppendText(space[:0])) == id &&
			bytes.HasPrefix(row.Get("kind").AppendText(space[:0]), []byte(kindPrefix))
	}}
}

func (e *extract) visit(line *ledger.Line) error {
	switch {
	case line.Status == ledger.Intact:
	case line.Status == ledger.Torn:
		e.torn = line.Number
	case e.notText == 0 && !utf8.Valid(line.Text):
		e.notText = line.Number
	case e.tooDeep == 0 && line.Row == 0 && errors.Is(e.scratch.Parse(line.Text), canon.ErrTooDeep):
		e.tooDeep = line.Number
	}
	if line.Selected {
		v := line.Value()
		shared, digest := v.Get("shared"), v.Get("step_digest").Text()
		e.rows = append(e.rows, &row{
			text: bytes.Clone(line.Text), number: line.Row, line: line.Number, status: line.Status,
			step:  Step(strings.TrimPrefix(v.Get("kind").Text(), kindPrefix)),
			party: Party(v.Get("party").Text()), ts: v.Get("ts").Text(), digest: digest,
			sound: shared.Kind() == canon.Object && digest != "" && digestOf(shared.Raw()) == digest,
		})
	}
	return nil
}

func (e *extract) of(step Step) (rows []*row) {
	for _, r := range e.rows {
		if r.step == step {
			rows = append(rows, r)
		}
	}
	return rows
}

// otherParty says why the tape is not party's, if a row shows that.
func (e *extract) otherParty(party Party) string {
	for _, r := range e.rows {
		if r.party != party {
			return fmt.Sprintf("line %d is a row of party %q, not of the %s; check which tape is whose", r.line, string(r.party), party)
		}
	}
	return ""
}

// Rows returns a deal's rows on one tape as they are stored, and the report on
// the whole tape. If there are none to give, the error is a [*verdict.GapError].
func Rows(path, id string) ([][]byte, *ledger.Report, error) {
	if err := ValidateID(id); err != nil {
		return nil, nil, err
	}
	var e extract
	report := ledger.VerifyFile(path, e.options(id))
	gap := &verdict.Gap{LookedFor: "the rows of deal " + id, Where: path}
	switch {
	case report.Err != nil:
		gap = verdict.FileGap(gap.LookedFor, path, report.Err)
	case report.Scope == ledger.ScopeSizeLimit: // more of its rows may follow
		gap.Reason, gap.Detail = verdict.ReasonUnreadable, report.Detail+"; check the path"
	case e.notText != 0:
		gap.Reason, gap.Detail = verdict.ReasonUnreadable, fmt.Sprintf("line %d is not UTF-8; check the path, or restore the tape from a copy", e.notText)
	case len(e.rows) == 0:
		gap.Reason, gap.Detail = verdict.ReasonNameNotFound, fmt.Sprintf("it has no row of deal %q; check the id", id)
	default:
		texts := make([][]byte, len(e.rows))
		for i, r := range e.rows {
			texts[i] = r.text
		}
		return texts, report, nil
	}
	return nil, report, gap.AsError()
}
