package verbs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// probeFlags are what baseline and continuity share: both put probes to a shell
// command, and record the result in a ledger.
type probeFlags struct {
	flags       *pflag.FlagSet
	cmd, ledger *string
	timeout     *float64
	jobs        *int64
}

// newProbeFlags declares the flags for CMD, and starts their help with scope.
func newProbeFlags(flags *pflag.FlagSet, scope string, ledger *string) probeFlags {
	return probeFlags{
		flags: flags, ledger: ledger,
		cmd:     textFlag(flags, "cmd", scope+"the shell command, `CMD`, that answers a prompt"),
		timeout: flags.Float64("timeout", baseline.DefaultTimeout.Seconds(), scope+"the `SECONDS` that CMD has for one probe"),
		jobs:    countFlag(flags, "jobs", 1, scope+"ask `N` probes at once (default 1)"),
	}
}

// A probeForm is a subcommand's syntax.
type probeForm struct {
	operands        int // at most
	needed, allowed []string
	run             verb.Run
}

func (c probeFlags) check(name string, form probeForm, operands int) (err error) {
	const maxJobs, maxTimeout = 256, 365 * 24 * time.Hour
	c.flags.Visit(func(f *pflag.Flag) {
		if f.Name != "legacy-exit" && !slices.Contains(form.needed, f.Name) && !slices.Contains(form.allowed, f.Name) {
			err = verb.Usagef("--%s does not go with %s", f.Name, name)
		}
	})
	missing := slices.IndexFunc(form.needed, func(flag string) bool { return !c.flags.Changed(flag) })
	switch {
	case operands > form.operands: // which are not shown, as they may be part of CMD
		return verb.Usagef("%s was given too many arguments; put CMD in quotes, and name one file for each flag", name)
	case missing >= 0:
		return verb.Usagef("%s needs --%s", name, form.needed[missing])
	case !(*c.timeout >= 0.001 && *c.timeout <= maxTimeout.Seconds()):
		return verb.Usagef("--timeout must be a number of seconds, from 0.001 up to a year")
	case *c.ledger == stdinPath:
		return verb.Usagef("LEDGER must be the path of a file")
	case *c.jobs > maxJobs:
		return verb.Usagef("--jobs must be at most %d", maxJobs)
	}
	return err
}

// asking gives work a run of CMD that a signal stops, and that tells on stderr how
// far it is and why its first few unscored probes are so.
func (c probeFlags) asking(env *verb.Env, probes int, work func(context.Context, baseline.Run) error) error {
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
			shown, _ = fmt.Fprintf(env.Stderr, "\r%d of %d probes done, %d unscored", done, probes, failed)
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
		return fmt.Errorf("interrupted after %d of %d probes; nothing was recorded", done, probes)
	}
	return err
}
