package deal

import (
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A tape is one party's side of a dispute.
type tape struct {
	party     Party
	path      string
	namespace string

	extract
	report   *ledger.Report
	before   fs.FileInfo     // the file just before it was read
	why      string          // it is unreadable
	kept     map[Step][]*row // the rows that count; nil if it is unreadable or broken
	findings []Finding       // that it gives by itself
}

func (t *tape) readable() bool { return t.kept != nil }

// load reads the tape, and keeps the chains of pinnedRows.
func (t *tape) load(id string, pinnedRows []int64) {
	*t = tape{party: t.party, path: t.path, namespace: t.namespace}
	opts := t.options(id)
	opts.Keep = pinnedRows
	t.before, _ = os.Stat(t.path) // the verifier reports any error
	t.report = ledger.VerifyFile(t.path, opts)
	switch r := t.report; {
	case r.Err != nil:
		t.rows, t.why = nil, verdict.FileGap("", t.path, r.Err).Detail
	case t.tooDeep != 0:
		t.why = fmt.Sprintf("line %d is %v", t.tooDeep, canon.ErrTooDeep)
	case r.FirstBreak != nil:
		t.accuse(verdict.Altered, "", r.FirstBreak.Line, "the %s tape does not verify: %v", t.party, r.FirstBreak)
	case r.DeclaredBreaks > 0 || t.torn != 0 || r.Scope == ledger.ScopeSizeLimit:
		t.why = r.Detail
	default:
		if t.why = t.unusableRow(); t.why == "" {
			t.selfCheck()
		}
	}
}

// grown reports whether the tape has gained rows since it was read.
func (t *tape) grown() bool {
	now, err := os.Stat(t.path)
	return err == nil && t.before != nil && now.Mode().IsRegular() && now.Size() > t.before.Size()
}

func (t *tape) unusableRow() string {
	for _, r := range t.rows {
		switch {
		case !slices.Contains(steps, r.step):
			return fmt.Sprintf("line %d has the unknown step %q", r.line, string(r.step))
		case r.status == ledger.Prechain:
			return fmt.Sprintf("line %d is a row of this deal, but has no chain", r.line)
		case r.status == ledger.Inexact:
			return fmt.Sprintf("line %d has a number with digits that its chain does not cover", r.line)
		}
	}
	return t.otherParty(t.party)
}

// selfCheck keeps the rows that fit their own digests.
func (t *tape) selfCheck() {
	t.kept = map[Step][]*row{}
	for _, r := range t.rows {
		k := int64(len(t.kept[r.step]) + 1)
		if !r.sound {
			t.accuse(verdict.Altered, r.step, k, "row %d of the %s tape does not fit its own step_digest", r.number, t.party)
			continue
		}
		t.kept[r.step] = append(t.kept[r.step], r)
		if r.step != StepMandate {
			continue
		}
		v, cited := r.value(), r.cited()
		body, stated := v.Get("mandate"), v.Get("mandate_digest")
		if !body.Unset() && digestOf(body.Raw()) != cited || !stated.Unset() && stated.Text() != cited {
			t.accuse(verdict.Altered, r.step, k, "the mandate in row %d of the %s tape is not the one that shared.mandate_digest names", r.number, t.party)
		}
	}
}

func (t *tape) accuse(v verdict.Verdict, step Step, number int64, format string, args ...any) {
	t.findings = append(t.findings, newFinding(v, step, number, t.party, t.party, fmt.Sprintf(format, args...)))
}
