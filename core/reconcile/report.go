package reconcile

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Report is the result of reconciling two tapes. As JSON it is the output of
// "arcaeon reconcile".
type Report struct {
	// Verdict is that of the first finding. With none it is COULD NOT LOOK if
	// there is a gap, and otherwise [verdict.Matched], which is the only pass.
	Verdict verdict.Verdict
	// Side is that of the first finding, or Both if each tape has the same one.
	Side Side

	Matched  int64     // calls on which the tapes agree
	Counts   [2]Count  // in the order that the tapes were given
	Findings []Finding // by At, and then ALTERED before MISSING
	Gaps     []verdict.Gap
	Pins     []PinCheck
}

// A Count is the number of calls read from a tape: 0 if it is broken or has a gap.
type Count struct {
	Tape  Side
	Calls int64
}

func (r *Report) add(f Finding) { r.Findings = append(r.Findings, f) }

func (r *Report) addGap(lookedFor, where string, reason verdict.Reason, format string, args ...any) {
	r.Gaps = append(r.Gaps, verdict.Gap{LookedFor: lookedFor, Where: where, Reason: reason, Detail: fmt.Sprintf(format, args...)})
}

func (r *Report) conclude() {
	if len(r.Findings) == 0 {
		if len(r.Gaps) == 0 {
			r.Verdict = verdict.Matched
		}
		return
	}
	sortFindings(r.Findings, nil)
	first := r.Findings[0]
	r.Verdict, r.Side = first.Verdict(), first.Side
	var named [Both]bool
	for _, f := range r.Findings {
		if first.before(f) {
			break
		}
		named[f.Side] = true
	}
	if named[Agent] && named[Tool] {
		r.Side = Both
	}
}

// Reason gives the grounds for the verdict, in prose.
func (r *Report) Reason() string {
	switch {
	case len(r.Findings) > 0:
		return r.Findings[0].Reason()
	case len(r.Gaps) > 0:
		return r.Gaps[0].AsError().Error()
	case r.Verdict == verdict.Matched:
		return "both tapes have the same requests and responses, in the same order wherever calls have one"
	}
	return "nothing was compared"
}

// Summary returns the verdict and its grounds on one line.
func (r *Report) Summary() string {
	switch {
	case r.Verdict == verdict.Matched:
		return fmt.Sprintf("%v %d of %[2]d", r.Verdict, r.Matched)
	case len(r.Findings) == 0:
		return fmt.Sprintf("%v: %s", r.Verdict, r.Reason())
	case r.Side == Neither:
		return fmt.Sprintf("%v at call %d: %s", r.Verdict, r.Findings[0].At, r.Reason())
	}
	return fmt.Sprintf("%v at call %d (%v): %s", r.Verdict, r.Findings[0].At, r.Side, r.Reason())
}
