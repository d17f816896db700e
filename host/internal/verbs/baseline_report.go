package verbs

import (
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// A baselineText is lines for stdout, in which nothing can drive a terminal.
type baselineText []string

func (t *baselineText) addf(format string, args ...any) {
	*t = append(*t, quote.Visible(fmt.Sprintf(format, args...)))
}

func (t *baselineText) print(env *verb.Env) error {
	_, err := fmt.Fprintln(env.Stdout, strings.Join(*t, "\n"))
	return err
}

func scoreText(format string, score *baseline.Float) string {
	if score == nil {
		return "n/a"
	}
	return fmt.Sprintf(format, *score)
}

func (c baselineCommand) printRegistration(env *verb.Env, reg *baseline.Registration, chain string, gap *verdict.Gap) error {
	if *c.json {
		report := struct {
			notDone
			File  string `json:"registration_file"`
			Chain string `json:"chain,omitempty"`
			*baseline.Registration
		}{notDone{OK: true}, reg.File, chain, reg}
		if gap != nil {
			report.notDone = describe(gap.AsError())
		}
		return env.PrintJSON(report)
	}
	var text baselineText
	text.addf("registered -> %s", reg.File)
	text.addf("  n=%d  n_errors=%d  mean=%s", reg.Aggregate.N, reg.Aggregate.Errors, scoreText("%.3f", reg.Aggregate.Mean))
	if chain != "" {
		text.addf("  chained: %s chain=%.16s...", *c.ledger, chain)
	}
	return text.print(env)
}

func (c baselineCommand) printComparison(env *verb.Env, r *baseline.Report) error {
	if *c.json {
		return env.PrintJSON(struct {
			*baseline.Report
			File string `json:"comparison_file"`
		}{r, r.File})
	}
	var text baselineText
	text.addf("report -> %s", r.File)
	if !r.Valid {
		text.addf("INVALID: %s", r.Reason)
		text.addf("  registered: %s", r.RegisteredDigest)
		text.addf("  current:    %s", r.CurrentDigest)
	} else if err := text.addChanges(r); err != nil {
		return err
	}
	text.addf("%v%s", r.Verdict, thresholdText(r))
	return text.print(env)
}

func (t *baselineText) addChanges(r *baseline.Report) error {
	const listed = 20
	t.addf("  n=%d  n_flips=%d  delta_mean=%s", r.N, r.NFlips, scoreText("%+.3f", r.Delta.Mean))
	t.addf("  chain_check: %s  verified_scope=%s", r.ChainCheck.Status, r.Scope)
	for _, note := range []*string{r.CoverageNote, r.SignificanceNote} {
		if note != nil {
			t.addf("  NOTE: %s", *note)
		}
	}
	if r.CalibrationShift != nil {
		line, err := canon.Form{KeepOrder: true}.Line(r.CalibrationShift)
		if err != nil {
			return err
		}
		t.addf("  calibration_shift: %s", line[:len(line)-1])
	}
	for _, flip := range r.Flips[:min(r.NFlips, listed)] {
		t.addf("  flip: %s  %s -> %s", flip.ID, scoreText("%g", flip.BeforeScore), scoreText("%g", flip.AfterScore))
	}
	if r.NFlips > listed {
		t.addf("  %d more flips are in the report", r.NFlips-listed)
	}
	return nil
}

func thresholdText(r *baseline.Report) string {
	switch {
	case !r.Valid || r.Threshold == nil:
		return ""
	case r.Threshold.Exceeded:
		return fmt.Sprintf(": the mean fell by %.3g, more than --max-drop %g", *r.Threshold.Drop, r.Threshold.MaxDrop)
	case r.Verdict == verdict.Compared:
		return fmt.Sprintf(": within --max-drop %g", r.Threshold.MaxDrop)
	}
	return ""
}
