package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (c baselineCommand) register(env *verb.Env, _ []string) (verb.Outcome, error) {
	const prefix = "arcaeon-baseline:scoring:"
	semantics := baseline.Semantics(prefix + strings.TrimPrefix(*c.scoring, prefix))
	if !semantics.Known() {
		return verb.Outcome{}, verb.Usagef("--scoring must be v2 or v3")
	}
	set, err := baseline.LoadProbes(*c.probes, *c.ledger)
	if err != nil {
		return verb.Outcome{}, err
	}
	archive := c.archive(env, "registrations")
	if err := archive.Prepare(); err != nil {
		return verb.Outcome{}, err
	}
	var reg *baseline.Registration
	if err := c.asking(env, len(set.Probes), func(ctx context.Context, run baseline.Run) (err error) {
		reg, err = run.Register(ctx, *c.label, set, semantics)
		return err
	}); err != nil {
		return verb.Outcome{}, err
	}
	chain, err := archive.Keep(reg)
	if err != nil {
		return verb.Outcome{}, err
	}
	outcome, gap := verb.Done, (*verdict.Gap)(nil)
	if n := reg.Aggregate.Errors; n > 0 {
		outcome, gap = verb.Outcome{}, &verdict.Gap{
			LookedFor: "a score for each probe", Where: set.Path, Reason: verdict.ReasonBounded,
			Detail: fmt.Sprintf("%d of %d probes are unscored; fix the command or raise --timeout, and register again", n, reg.ProbeCount),
		}
		env.Notef("%v: %s", outcome.Verdict, gap.Detail)
	}
	return outcome, c.printRegistration(env, reg, chain, gap)
}

func (c baselineCommand) compare(env *verb.Env, _ []string) (verb.Outcome, error) {
	reg, err := baseline.ReadRegistration(*c.against)
	if err != nil {
		return verb.Outcome{}, err
	}
	set, err := c.probesOf(reg)
	if err != nil {
		return verb.Outcome{}, err
	}
	comparison := baseline.Comparison{Against: reg, Probes: set}
	if c.flags.Changed("max-drop") {
		comparison.MaxDrop = c.maxDrop
	}
	var report *baseline.Report
	if err := c.asking(env, len(set.Probes), func(ctx context.Context, run baseline.Run) (err error) {
		comparison.Run = run
		report, err = c.archive(env, "comparisons").Compare(ctx, comparison)
		return err
	}); err != nil {
		return verb.Outcome{}, err
	}
	return verb.Outcome{Exit: new(report.ExitCode())}, c.printComparison(env, report)
}

func (c baselineCommand) probesOf(reg *baseline.Registration) (*baseline.Set, error) {
	if *c.probes != "" {
		return baseline.LoadProbes(*c.probes, *c.ledger)
	} else if reg.ProbesPath == nil || *reg.ProbesPath == "" {
		return nil, verb.Usagef("the registration does not say where its probes are; give --probes")
	}
	set, err := baseline.LoadProbes(*reg.ProbesPath, *c.ledger)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; the probes were registered from there, so give --probes their path from this folder", err)
	}
	return set, err
}

func (c baselineCommand) archive(env *verb.Env, dir string) baseline.Archive {
	return baseline.Archive{Dir: cmp.Or(*c.out, dir), Ledger: *c.ledger, Warn: func(message string) { env.Notef("warning: %s", message) }}
}
