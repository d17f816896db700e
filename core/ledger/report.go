package ledger

import (
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The values of [Report.Scope] that are not a list of what went unchecked.
const (
	ScopeFull      = "full"
	ScopeEmpty     = "empty"
	ScopeSizeLimit = "bounded_size_limit"
)

const lookedFor = "a ledger whose every row can be checked"

// A Report is the result of verifying a ledger. As JSON it is the output of
// "arcaeon verify". Act on Verdict: only [verdict.Verified] is a pass.
type Report struct {
	Verdict verdict.Verdict `json:"verdict"`
	// OK is true if verified, false if broken or unreadable, and otherwise nil.
	OK *bool `json:"ok"`

	Rows     int64 `json:"rows"`     // lines that are JSON objects
	Chained  int64 `json:"chained"`  // rows with a chain
	Prechain int64 `json:"prechain"` // rows before the first of those

	FirstBreak *Break `json:"first_break"`
	Breaks     int64  `json:"breaks"`

	// Scope is a Scope constant, or "bounded_" and what could not be checked,
	// joined by "+": prechain_skipped, declared_break, inexact_number, torn_tail.
	Scope string `json:"verified_scope"`

	DeclaredBreaks int64         `json:"declared_breaks"`
	Declared       []Declaration `json:"declared"`

	// Gap is set if the verdict is COULD NOT LOOK.
	*verdict.Gap

	// TruncationChecked is true only if a pin was compared: see package pin.
	TruncationChecked bool `json:"truncation_checked"`
	// Notes name likely causes, for a person.
	Notes []string `json:"notes"`

	// Err is what stopped the reading, if anything did. The counts are then void.
	Err error `json:"-"`

	head        string
	kept        map[int64]string
	rulings     map[int64]ruling
	inexactLine int64
	isPinFile   bool
	resembles   string
}

// IsPinFile reports whether what was read is a pin file, and so no ledger.
func (r *Report) IsPinFile() bool { return r.isPinFile }

// Resembles returns the note that says what the file looks like and what checks
// it, if it seems to be one of Arcaeon's files but no ledger.
func (r *Report) Resembles() string { return r.resembles }

// IsMismatch reports whether b is a row that does not fit its chain.
func (b Break) IsMismatch() bool { return b.Words == findingWords[mismatch] }

// Head returns the chain of the last row. Together with Rows, it is what a pin
// records.
func (r *Report) Head() string { return r.head }

// ChainAt returns the chain that a row states. ok is false if it states none,
// does not exist, or was not in [Options.Keep].
func (r *Report) ChainAt(row int64) (chain string, ok bool) {
	chain, ok = r.kept[row]
	return chain, ok
}

// Settle applies the ledger's declarations to one of its lines. [Options.Each]
// sees a break before the row that declares it; a second pass can use the
// first one's report to see each line as it finally counts.
func (r *Report) Settle(l *Line) {
	// Only rows are ruled on, and a torn tail can share a row's line.
	if final, ok := r.rulings[l.Number]; ok && l.Row > 0 {
		l.Status, l.Words = final.status, final.words
	}
}

// Conclude sets the verdict, and the fields that have to agree with it. gap is
// nil unless v is COULD NOT LOOK.
func (r *Report) Conclude(v verdict.Verdict, gap *verdict.Gap) {
	r.Verdict, r.Gap, r.OK = v, gap, nil
	if v != verdict.CouldNotLook {
		r.OK = new(v == verdict.Verified)
	}
}

func newReport() *Report {
	return &Report{Scope: ScopeFull, Declared: []Declaration{}, Notes: []string{}}
}

func unreadable(name string, err error) *Report {
	r := newReport()
	r.Err, r.Gap, r.OK = err, verdict.FileGap(lookedFor, name, err), new(false)
	r.Breaks, r.FirstBreak = 1, &Break{Words: "unreadable: " + err.Error()}
	return r
}

// enter counts a suspect. changed is true if a declaration bears on it.
func (r *Report) enter(line int64, final ruling, changed bool) {
	if changed {
		r.rulings[line] = final
	}
	switch {
	case final.status == Declared:
		r.DeclaredBreaks++
	case final.status == Inexact && (r.inexactLine == 0 || line < r.inexactLine):
		r.inexactLine = line
	case final.status == Broken:
		if r.Breaks++; r.FirstBreak == nil || line < r.FirstBreak.Line {
			r.FirstBreak = &Break{line, final.words}
		}
	}
}

func (v *verifier) report(name string) *Report {
	r := newReport()
	r.Rows, r.Chained, r.Prechain, r.Breaks = v.rows, v.chained, v.prechain, v.breaks
	r.head, r.kept, r.inexactLine, r.rulings = string(v.prev), v.kept, v.inexactLine, map[int64]ruling{}
	r.isPinFile = v.startsAsPin && v.intact == 0
	if v.breaks > 0 {
		r.FirstBreak = new(v.first)
	}
	v.declarations.rule(r, v.opts.Strict)
	if r.isPinFile {
		r.resembles = "this looks like a pin file, not a ledger; give it to --witness"
	} else if v.chained == 0 || v.resembles == reportPage {
		r.resembles = v.resembles
	}
	if r.resembles != "" {
		r.Notes = append(r.Notes, r.resembles)
	} else if r.Breaks > 0 && v.hint.Line == r.FirstBreak.Line && v.hint.Words != "" {
		r.Notes = append(r.Notes, v.hint.String())
	}

	unchecked := v.bound(r)
	r.Notes = append(r.Notes, unchecked...)
	switch {
	case r.Breaks > 0:
		r.Conclude(verdict.Broken, nil)
	case r.Scope != ScopeFull:
		r.Conclude(verdict.CouldNotLook, &verdict.Gap{
			LookedFor: lookedFor, Where: name, Reason: verdict.ReasonBounded, Detail: strings.Join(unchecked, "; "),
		})
	case r.Rows == 0:
		r.Scope = ScopeEmpty
		r.Conclude(verdict.CouldNotLook, &verdict.Gap{
			LookedFor: lookedFor, Where: name, Reason: verdict.ReasonEmpty, Detail: "it has no rows, so nothing was checked",
		})
	default:
		r.Conclude(verdict.Verified, nil)
	}
	return r
}

// bound sets r.Scope, and returns in prose what went unchecked.
func (v *verifier) bound(r *Report) (unchecked []string) {
	var scopes []string
	add := func(n int64, scope, prose string) {
		if n == 0 {
			return
		}
		unchecked = append(unchecked, fmt.Sprintf(prose, n))
		if !v.opts.Strict {
			scopes = append(scopes, scope)
		}
	}
	add(r.Prechain, "prechain_skipped", "rows from before the chain began cannot be checked (%d)")
	add(r.DeclaredBreaks, "declared_break", "declared breaks are explained, not checked (%d)")
	add(r.inexactLine, "inexact_number", "line %d has a number with more digits than its hash covers")
	add(v.tornLine, "torn_tail", "line %d is an unfinished row, as a crash leaves (the next append recovers it)")
	if v.tooLong {
		r.Scope = ScopeSizeLimit
		return append(unchecked, fmt.Sprintf("line %d is longer than 256 MiB, so reading stopped there", v.lines+1))
	}
	if len(scopes) > 0 {
		r.Scope = "bounded_" + strings.Join(scopes, "+")
	}
	return unchecked
}
