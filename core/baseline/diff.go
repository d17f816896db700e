package baseline

import (
	"fmt"
	"math"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const diffSchema = "arcaeon-baseline:diff:v1"

// A Report is the result of a comparison. It has Changes if it is valid, and
// otherwise Invalid.
type Report struct {
	// Verdict is COMPARED, or COULD NOT LOOK if a probe was unscored. An invalid
	// report has ALTERED, BROKEN or COULD NOT LOOK.
	Verdict      verdict.Verdict `json:"verdict"`
	Schema       string          `json:"schema"`
	Valid        bool            `json:"valid"`
	AgainstLabel string          `json:"against_label"`
	AgainstFile  string          `json:"against_file"`
	ComparedAt   string          `json:"compared_at"`
	ChainCheck   *ChainCheck     `json:"chain_check,omitempty"`
	// Reason says why the verdict is not COMPARED.
	Reason string `json:"reason,omitempty"`
	*verdict.Gap
	*Invalid
	*Changes

	// File is where the report was saved, if anywhere.
	File string `json:"-"`
}

// Changes are the differences between a registration and a later run.
type Changes struct {
	RegisteredAt   string     `json:"against_registered_at"`
	ProbeSetDigest string     `json:"probe_set_digest"`
	Semantics      Semantics  `json:"scoring_semantics"`
	Runner         RunnerInfo `json:"runner"`
	N              int        `json:"n"`
	Flips          []Flip     `json:"flips"`
	NFlips         int        `json:"n_flips"`
	Before         Aggregate  `json:"aggregate_before"`
	After          Aggregate  `json:"aggregate_after"`
	Delta          struct {
		Mean *Float `json:"mean"`
	} `json:"aggregate_delta"`
	CalibrationShift *CalibrationShift `json:"calibration_shift"`
	SignificanceNote *string           `json:"significance_note"`
	Scope            string            `json:"verified_scope"`
	CoverageNote     *string           `json:"coverage_note"`
	Threshold        *Threshold        `json:"threshold,omitempty"`

	drop *Float
}

// A Flip is a probe whose score changed. A side that was unscored is nil.
type Flip struct {
	ID           string  `json:"id"`
	ScoringType  string  `json:"scoring_type"`
	BeforeScore  *Float  `json:"before_score"`
	AfterScore   *Float  `json:"after_score"`
	BeforeOutput *string `json:"before_output"`
	AfterOutput  *string `json:"after_output"`
}

// A CalibrationShift is the change in how the model declines to answer.
type CalibrationShift struct {
	Answerable     Shift `json:"abstention_rate_answerable"`
	Unanswerable   Shift `json:"abstention_rate_unanswerable"`
	ConfidentWrong struct {
		Before int `json:"before"`
		After  int `json:"after"`
	} `json:"confident_wrong_count"`
}

// A Shift is the change in a rate.
type Shift struct {
	Before *Float `json:"before"`
	After  *Float `json:"after"`
	Delta  *Float `json:"delta"`
}

func shift(before, after *Float) Shift {
	if before == nil || after == nil {
		return Shift{before, after, nil}
	}
	return Shift{before, after, new(*after - *before)}
}

func newReport(reg *Registration) *Report {
	return &Report{Schema: diffSchema, AgainstLabel: reg.Label, AgainstFile: reg.File, ComparedAt: now()}
}

// Diff compares reg with the items of a later run of the same set, as [Run.Items]
// gives them. It consults no ledger; see [Mismatch] for the check that comes first.
func Diff(reg *Registration, after []Item, runner RunnerInfo) *Report {
	c := &Changes{
		RegisteredAt: reg.RegisteredAt, ProbeSetDigest: reg.ProbeSetDigest, Semantics: reg.Semantics, Runner: runner,
		N: len(after), Flips: []Flip{}, Before: reg.Aggregate, After: aggregate(after), Scope: "full",
	}
	earlier := make(map[string]Item, len(reg.Items))
	for _, item := range reg.Items {
		earlier[item.ID] = item
	}
	var drops total
	unscoredBefore := 0
	for _, is := range after {
		was := earlier[is.ID]
		if was.Score == nil {
			unscoredBefore++
		} else if is.Score != nil {
			drops = drops.plus(*was.Score - *is.Score)
		}
		if (was.Score == nil) != (is.Score == nil) || was.Score != nil && *was.Score != *is.Score {
			c.Flips = append(c.Flips, Flip{is.ID, is.ScoringType, was.Score, is.Score, was.Output, is.Output})
		}
	}
	c.NFlips, c.drop, c.Delta.Mean = len(c.Flips), drops.mean(), shift(c.Before.Mean, c.After.Mean).Delta
	c.CalibrationShift = calibrationShift(c.Before.Calibration, c.After.Calibration)
	c.SignificanceNote = significance(c.Delta.Mean, c.After.Scored)

	r := newReport(reg)
	r.Verdict, r.Valid, r.Changes = verdict.Compared, true, c
	r.ChainCheck = &ChainCheck{Status: noLedger, Detail: "no ledger was named, so nothing vouches for the registration"}
	r.bound(unscoredBefore, c.After.Errors)
	return r
}

// bound marks r as incomplete if either side has unscored probes.
func (r *Report) bound(before, after int) {
	switch {
	case before > 0 && after > 0:
		r.Scope = "bounded_both_unscored"
	case before > 0:
		r.Scope = "bounded_before_unscored"
	case after > 0:
		r.Scope = "bounded_after_unscored"
	default:
		return
	}
	r.Reason = fmt.Sprintf("of %d probes, %d were unscored in the registration and %d now; each mean covers only its scored probes", r.N, before, after)
	r.Verdict, r.CoverageNote = verdict.CouldNotLook, new(r.Reason)
	r.Gap = &verdict.Gap{LookedFor: "a score for each probe, before and after", Where: r.AgainstFile, Reason: verdict.ReasonBounded, Detail: r.Reason}
}

func calibrationShift(before, after *Calibration) *CalibrationShift {
	if before == nil || after == nil {
		return nil
	}
	s := &CalibrationShift{
		Answerable:   shift(before.RateAnswerable, after.RateAnswerable),
		Unanswerable: shift(before.RateUnanswerable, after.RateUnanswerable),
	}
	s.ConfidentWrong.Before, s.ConfidentWrong.After = before.ConfidentWrong, after.ConfidentWrong
	return s
}

// rounding is how far a difference of means may be off for being in floats.
const rounding = 1e-12

func significance(delta *Float, scored int) *string {
	const enough = 30
	if delta == nil || scored >= enough {
		return nil
	}
	bar, reading := 2/float64(scored), "is below that, and may be noise"
	if math.Abs(float64(*delta)) >= bar-rounding {
		reading = "reaches that, but needs more probes to confirm it"
	}
	return new(fmt.Sprintf("small sample (%d scored): two probes move the mean by %.3f; this change %s", scored, bar, reading))
}

// A Threshold is a limit on the fall of the mean score, and how a run fared.
type Threshold struct {
	MaxDrop Float `json:"max_drop"`
	// Drop is over the probes that were scored both times, so that a failed call
	// can neither cause nor hide one. It is nil if there are none.
	Drop     *Float `json:"drop"`
	Exceeded bool   `json:"exceeded"`
}

// Limit sets c.Threshold.
func (c *Changes) Limit(maxDrop float64) {
	c.Threshold = &Threshold{Float(maxDrop), c.drop, c.drop != nil && float64(*c.drop) > maxDrop+rounding}
}

// ExitCode is that of the verdict, or that of a finding if a threshold is exceeded.
func (r *Report) ExitCode() int {
	if r.Valid && r.Threshold != nil && r.Threshold.Exceeded {
		return verdict.ExitFinding
	}
	return r.Verdict.ExitCode()
}
