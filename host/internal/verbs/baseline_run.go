package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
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
	if err := c.asking(env, set, func(ctx context.Context, run baseline.Run) (err error) {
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
	if err := c.asking(env, set, func(ctx context.Context, run baseline.Run) (err error) {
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

// asking gives work a run of CMD that a signal stops, and that tells on stderr how
// far it is and why its first few unscored probes are so.
func (c baselineCommand) asking(env *verb.Env, set *baseline.Set, work func(context.Context, baseline.Run) error) error {
	const explained = 3
	ctx, stop := untilStopped()
	defer stop()
	watched, done, failed, shown := terminal.Is(env.Stderr), 0, 0, 0
	erase := func() {
		if shown > 0 {
			fmt.Fprintf(env.Stderr, "\r%*s\r", shown, "")
		}
	}
	show := func() {
		if watched {
			shown, _ = fmt.Fprintf(env.Stderr, "\r%d of %d probes done, %d unscored", done, len(set.Probes), failed)
		}
	}
	defer erase()
	show()
	err := work(ctx, baseline.Run{
		Runner: baseline.Command{Line: *c.cmd, Timeout: time.Duration(*c.timeout * float64(time.Second)), Env: verb.Environ()},
		Jobs:   int(*c.jobs),
		Done: func(item baseline.Item) {
			if done++; item.Score == nil {
				if failed++; failed <= explained {
					erase()
					env.Notef("probe %q is unscored: %s", item.ID, item.Error)
				}
			}
			show()
		},
	})
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted after %d of %d probes; nothing was recorded", done, len(set.Probes))
	}
	return err
}
