package verbs

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/once"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/relay"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// What shells give for a command that did not run, or that a signal ended.
const (
	exitNotRunnable = 126
	exitNotFound    = 127
	exitSignalBase  = 128
)

func (c onceCall) run() (verb.Outcome, error) {
	var signals relay.Signals
	defer signals.Stop()
	state, err := c.guard.Run(c.key, once.Command{
		Args: c.command, Stdin: c.env.Stdin, Stdout: c.env.Relay, Stderr: c.env.Stderr, Signals: signals.Catch,
	})
	switch {
	case state == nil:
		return c.notRun(err)
	case err != nil:
		c.env.Notef("the command succeeded, but that could not be recorded: %v", err)
		c.env.Notef("key %q is in doubt until you run: %s", c.key, c.line("complete"))
		return verb.Outcome{}, nil
	case state.Success():
		return verb.Done, nil
	}
	c.env.Notef("the command ended with %v, so key %q is in doubt", state, c.key)
	c.advise(once.Dead)
	exit := state.ExitCode()
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		exit = exitSignalBase + int(status.Signal())
		signals.Follow(status.Signal())
	}
	return verb.Outcome{Exit: &exit}, nil
}

// notRun explains why the command was not run.
func (c onceCall) notRun(err error) (verb.Outcome, error) {
	if failed, ok := errors.AsType[*once.StartError](err); ok {
		exit := exitNotRunnable
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			exit = exitNotFound
		}
		if failed.Claimed {
			c.env.Notef("%v; check the file and its #! line, then run key %q with --retry", err, c.key)
		} else {
			c.env.Notef("%v; key %q was not claimed", err, c.key)
		}
		return verb.Outcome{Exit: &exit}, nil
	}
	if gap, ok := errors.AsType[*verdict.GapError](err); ok && gap.Reason == verdict.ReasonBounded {
		return verb.Outcome{}, fmt.Errorf("%w; nothing was run, and --allow-unverified would go on", err)
	}
	refusal, ok := errors.AsType[*once.Refusal](err)
	switch {
	case !ok:
		return verb.Outcome{}, err
	case refusal.Reason == once.AlreadyExecuted:
		c.env.Notef("%s; nothing was run", refusal.Detail)
		return verb.Done, nil
	case refusal.Reason == once.Indeterminate:
		c.env.Notef("%s; nothing was run", refusal.Detail)
		c.advise(refusal.Holder)
		return verb.Outcome{}, nil
	case refusal.Receipt.Breaks > 0 && !*c.unverified:
		return verb.Outcome{}, fmt.Errorf("%w; nothing was run, and --allow-unverified would go on", err)
	}
	return verb.Outcome{}, fmt.Errorf("%w; nothing was run", err)
}

// advise says how to settle a key in doubt. It leaves the command out, as that
// may hold a secret.
func (c onceCall) advise(holder once.Liveness) {
	if holder == once.Alive {
		c.env.Notef("it is being run now; wait for that to end, and try again")
		return
	}
	c.env.Notef("if the effect happened: %s", c.line("complete"))
	if holder == once.Unheld {
		c.env.Notef("if it did not: run again with --retry")
	} else {
		c.env.Notef("if it did not: %s, then run again with --retry", c.line("reclaim"))
	}
}

// line returns a subcommand for this key, to be pasted into a shell.
func (c onceCall) line(subcommand string) string {
	if strings.HasPrefix(c.key, "-") || strings.HasPrefix(c.guard.Ledger, "-") {
		subcommand += " --"
	}
	return fmt.Sprintf("arcaeon once %s %s %s", subcommand, quote.ShellPath(c.guard.Ledger), quote.Shell(c.key))
}
