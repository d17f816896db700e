package deal

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Report is the result of [Check]. As JSON it is the output of "arcaeon deal
// dispute --json". Act on Verdict, and read Warnings even if that is MATCHED.
type Report struct {
	Verdict verdict.Verdict `json:"verdict"`
	Summary string          `json:"summary"`
	Deal    string          `json:"deal"`
	// At, Side and Reason are those of the first finding, if there is one.
	At     *string `json:"at"`
	Side   Party   `json:"side"`
	Reason string  `json:"reason"`

	Matched int `json:"matched"` // pairs of rows that agree
	// Counts are this deal's rows on each tape that could be read.
	Counts       map[Party]int `json:"counts"`
	Findings     []Finding     `json:"findings"`
	CouldNotLook []string      `json:"could_not_look"`
	Pins         []PinCheck    `json:"pins_checked"`
	Limits       []string      `json:"limits"`
	Timeline     []Event       `json:"timeline"`
	// Position says what each party has on record, without judging it.
	Position []string `json:"position"`
	// Warnings are amounts and mandates that do not add up. They leave Verdict alone.
	Warnings []string `json:"warnings"`
	ExitCode int      `json:"exit_code"`
	// SetAside names the files in which [Report.Pack] kept an earlier pack's rows.
	SetAside []string `json:"-"`

	dispute       Dispute
	buyer, seller *tape
}

// A Finding is one place at which the tapes, or a tape and its pin, disagree.
type Finding struct {
	Verdict verdict.Verdict `json:"verdict"`
	At      string          `json:"at"` // such as commit#1 or row#4
	// Side is the tape at fault, or empty if the two merely differ.
	Side Party `json:"side"`
	// IndexSide is the tape on which At is counted.
	IndexSide Party  `json:"index_side"`
	Reason    string `json:"reason"`

	rank   int
	number int64
}

// newFinding returns a finding at a step or, if that is empty, at a row.
func newFinding(v verdict.Verdict, step Step, number int64, side, indexSide Party, reason string) Finding {
	rank := slices.Index(steps, step)
	if step == "" {
		step, rank = "row", len(steps)
	}
	return Finding{v, fmt.Sprintf("%s#%d", step, number), side, indexSide, reason, rank, number}
}

// String returns the finding as a summary spells it.
func (f Finding) String() string {
	if f.Side == "" {
		return fmt.Sprintf("%v at %s: %s", f.Verdict, f.At, f.Reason)
	}
	return fmt.Sprintf("%v at %s (%s tape): %s", f.Verdict, f.At, f.Side, f.Reason)
}

func newReport(d Dispute, buyer, seller *tape) *Report {
	return &Report{
		Deal: d.Deal, dispute: d, buyer: buyer, seller: seller, Counts: map[Party]int{Buyer: 0, Seller: 0},
		Findings: []Finding{}, CouldNotLook: []string{}, Pins: []PinCheck{}, Timeline: []Event{}, Position: []string{}, Warnings: []string{},
		Limits: []string{
			"One party can write both tapes, so agreement counts only if each tape came from its own party.",
			"A step that neither party recorded cannot be seen.",
			"The content of each step is compared, not the bytes that passed between the parties.",
			"Tapes without pins can be rewritten together and still agree.",
			"Each time is from its writer's own clock.",
		},
	}
}

func (r *Report) tapes() []*tape { return []*tape{r.buyer, r.seller} }

func (r *Report) add(v verdict.Verdict, step Step, number int64, side, indexSide Party, reason string) {
	r.Findings = append(r.Findings, newFinding(v, step, number, side, indexSide, reason))
}

func (r *Report) addGap(format string, args ...any) {
	r.CouldNotLook = append(r.CouldNotLook, fmt.Sprintf(format, args...))
}

func (r *Report) conclude() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		// As words, ALTERED comes before MISSING.
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number), cmp.Compare(a.Verdict.String(), b.Verdict.String()))
	})
	switch {
	case len(r.Findings) > 0:
		first := r.Findings[0]
		r.Verdict, r.At, r.Side, r.Reason, r.Summary = first.Verdict, &first.At, first.Side, first.Reason, first.String()
	case len(r.CouldNotLook) > 0:
		r.Reason = r.CouldNotLook[0]
		r.Summary = fmt.Sprintf("%v: %s", r.Verdict, r.Reason)
	default:
		r.Verdict, r.Reason = verdict.Matched, "every compared step has the same content on both tapes"
		r.Summary = fmt.Sprintf("%v %d of %[2]d compared steps", r.Verdict, r.Matched)
	}
	r.ExitCode = r.Verdict.ExitCode()
}
