package verbs

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/once"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var onceVerb = verb.Verb{
	Name: "once", Family: verb.Record, Summary: "run a side effect at most once for a key, or flag it as in doubt",
	Usage: []string{
		"run LEDGER KEY [--retry] [--allow-unverified] -- COMMAND [ARG...]", "receipt LEDGER KEY",
		"complete LEDGER KEY [--outcome JSON [--store-outcome]]", "reclaim LEDGER KEY", "rebuild-index LEDGER [--force]",
	},
	Help: `"run" records an intent, runs COMMAND, and records KEY as executed if it exits 0.
Its streams, signals and exit code pass through. A key that was executed runs
nothing and exits 0. After a failure or a crash the key is in doubt: it runs
nothing and exits 3. Look at the real system then. If the effect happened, use
"complete". If it did not, use "reclaim" and then "run --retry".

"receipt" prints what the ledger says of KEY. "rebuild-index" makes the index,
LEDGER.idx.sqlite3, anew from the ledger.`,
	Examples: []string{"arcaeon once run ops.jsonl refund:42 -- ./refund.sh", "arcaeon once receipt ops.jsonl refund:42"},
	Complete: subcommands("run", "receipt", "complete", "reclaim", "rebuild-index"),
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return onceCommand{
			flags:      flags,
			retry:      flags.Bool("retry", false, "run: try again a key that was reclaimed"),
			unverified: flags.Bool("allow-unverified", false, "run: go on although the ledger is broken or only partly verified"),
			outcome:    textFlag(flags, "outcome", "complete: record the digest of the effect's result, given as `JSON`"),
			store:      flags.Bool("store-outcome", false, "complete: record the result itself too"),
			force:      flags.Bool("force", false, "rebuild-index: accept a broken or shortened ledger, and free keys held elsewhere"),
		}.dispatch
	},
}

type onceCommand struct {
	flags                           *pflag.FlagSet
	retry, unverified, store, force *bool
	outcome                         *string
}

// A onceCall is a subcommand with its operands.
type onceCall struct {
	onceCommand
	env     *verb.Env
	guard   once.Guard
	key     string
	command []string
}

// A onceForm is a subcommand's syntax.
type onceForm struct {
	operands []string
	flags    []string
	run      func(onceCall) (verb.Outcome, error)
}

func (c onceCommand) dispatch(env *verb.Env, args []string) (verb.Outcome, error) {
	call := onceCall{onceCommand: c, env: env}
	form, err := call.parse(args)
	if err != nil {
		return verb.Outcome{Case: verb.BadArguments}, err
	}
	outcome, err := form.run(call)
	if _, ok := errors.AsType[*once.Refusal](err); ok {
		outcome.Verdict = verdict.Broken
	} else if _, ok := errors.AsType[*ledger.RowError](err); ok || errors.Is(err, once.ErrBadKey) {
		err = verb.BadInput(err)
	}
	return outcome, err
}

func (c *onceCall) parse(args []string) (form onceForm, err error) {
	if len(args) == 0 {
		return form, verb.Usagef("say what to do")
	}
	keyed := []string{"LEDGER", "KEY"}
	name, operands := args[0], args[1:]
	form, known := map[string]onceForm{
		"run":           {keyed, []string{"retry", "allow-unverified"}, onceCall.run},
		"receipt":       {keyed, nil, onceCall.receipt},
		"complete":      {keyed, []string{"outcome", "store-outcome"}, onceCall.complete},
		"reclaim":       {keyed, nil, onceCall.reclaim},
		"rebuild-index": {keyed[:1], []string{"force"}, onceCall.rebuildIndex},
	}[name]
	if !known {
		return form, verb.Usagef("there is no subcommand %q", name)
	}
	if name == "run" {
		if operands, c.command = splitCommand(args, c.flags.ArgsLenAtDash()); len(c.command) == 0 {
			return form, verb.Usagef("run needs LEDGER, KEY, then -- and the COMMAND")
		}
	}
	if len(operands) < len(form.operands) {
		return form, verb.Usagef("%s needs %s", name, form.operands[len(operands)])
	} else if len(operands) > len(form.operands) {
		return form, verb.Usagef("%q is one argument too many for %s", operands[len(form.operands)], name)
	}
	c.flags.Visit(func(f *pflag.Flag) {
		if f.Name != "legacy-exit" && !slices.Contains(form.flags, f.Name) {
			err = verb.Usagef("--%s does not go with %s", f.Name, name)
		}
	})
	if err != nil {
		return form, err
	}
	c.key = operands[len(operands)-1]
	c.guard = once.Guard{Retry: *c.retry, AllowUnverified: *c.unverified, Warn: func(message string) { c.env.Notef("warning: %s", message) }}
	c.guard.Ledger, err = ledgerFile(operands[:1])
	return form, err
}

// splitCommand parts "run LEDGER KEY -- COMMAND", whose first "--" stood at dash.
// That one may have been spent on a key that starts with a hyphen.
func splitCommand(args []string, dash int) (operands, command []string) {
	const words = 3
	switch {
	case dash == words:
		return args[1:words], args[words:]
	case dash >= 0 && dash < words && len(args) > words && args[words] == "--":
		return args[1:words], args[words+1:]
	}
	return nil, nil
}

func (c onceCall) receipt() (verb.Outcome, error) {
	r := c.guard.Receipt(c.key)
	outcome := verb.Outcome{Verdict: r.Verdict()}
	switch {
	case outcome.Verdict == verdict.CouldNotLook:
		outcome.Case = verb.Incomplete
		c.env.Notef("%v: %v", outcome.Verdict, r.Report.AsError())
	case r.Executions > 1:
		c.env.Notef("key %q was executed %d times", c.key, r.Executions)
	}
	return outcome, c.env.PrintJSON(r)
}

func (c onceCall) complete() (verb.Outcome, error) {
	outcome := once.Outcome{Store: *c.store}
	if *c.outcome != "" {
		outcome.JSON = []byte(*c.outcome)
	} else if *c.store {
		return verb.Outcome{}, verb.Usagef("--store-outcome needs --outcome")
	}
	r, err := c.guard.Complete(c.key, outcome)
	if err != nil {
		return verb.Outcome{}, err
	}
	return verb.Done, c.env.PrintJSON(r)
}

func (c onceCall) reclaim() (verb.Outcome, error) {
	var report struct {
		Reclaimed bool          `json:"reclaimed"`
		Receipt   *once.Receipt `json:"receipt,omitempty"`
		Refusal   once.Reason   `json:"refusal,omitempty"`
		Detail    string        `json:"detail,omitempty"`
	}
	r, err := c.guard.Reclaim(c.key)
	if refusal, ok := errors.AsType[*once.Refusal](err); ok {
		report.Refusal, report.Detail = refusal.Reason, refusal.Detail
		return verb.Outcome{Verdict: verdict.Broken}, c.env.PrintJSON(report)
	} else if err != nil {
		return verb.Outcome{}, err
	}
	report.Reclaimed, report.Receipt = true, r
	return verb.Done, c.env.PrintJSON(report)
}

func (c onceCall) rebuildIndex() (verb.Outcome, error) {
	if info, err := os.Stat(c.guard.Ledger); errors.Is(err, os.ErrNotExist) || err == nil && info.IsDir() {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("there is no ledger file at %s; check the path", c.guard.Ledger))
	}
	keys, err := c.guard.RebuildIndex(*c.force)
	if once.Refused(err, once.TamperDetected) {
		err = fmt.Errorf("%w; restore the ledger, or give --force, after which its missing keys can run again", err)
	}
	if err != nil {
		return verb.Outcome{}, err
	}
	return verb.Done, c.env.PrintJSON(map[string]int{"keys_indexed": keys})
}
