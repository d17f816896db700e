package verbs

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/compact"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var compactVerb = verb.Verb{
	Name: "compact", Family: verb.Prove, Summary: "issue or check a receipt for what a compaction dropped",
	Usage: []string{
		"RECEIPT [--pre PRE] [--post POST]", "--ledger LEDGER [LIST...]",
		"issue --pre PRE --post POST [--compactor NAME] [--method TEXT] [--ledger LEDGER]",
	},
	Help: `PRE and POST are JSON arrays: the items before and after a compaction. "issue"
prints their receipt, which holds digests and sizes but no content.

A receipt is VERIFIED only against both lists. With fewer, one that agrees with
itself is COULD NOT LOOK. For a ledger, the chain is verified and each receipt is
held against the LISTs whose digests it states.`,
	Examples: []string{
		"arcaeon compact issue --pre before.json --post after.json > receipt.json",
		"arcaeon compact receipt.json --pre before.json --post after.json",
		"arcaeon compact --ledger agent.jsonl contexts/*.json",
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return compactCommand{
			pre:       textFlag(flags, "pre", "the file `PRE` of the items before"),
			post:      textFlag(flags, "post", "the file `POST` of the items after"),
			ledger:    textFlag(flags, "ledger", "check every receipt in `LEDGER`; issue: append to it"),
			compactor: textFlag(flags, "compactor", "issue: the `NAME` of what did the compaction"),
			method:    textFlag(flags, "method", "issue: how it was done, as `TEXT`"),
		}.run
	},
}

type compactCommand struct{ pre, post, ledger, compactor, method *string }

func (c compactCommand) run(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	switch {
	case slices.Contains(args, stdinPath) || slices.Contains([]string{*c.pre, *c.post, *c.ledger}, stdinPath):
		return outcome, verb.Usagef("give paths of files, not -")
	case len(args) > 0 && args[0] == "issue":
		return c.issue(env, args[1:])
	case *c.compactor+*c.method != "":
		return outcome, verb.Usagef("--compactor and --method go with issue")
	case *c.ledger != "":
		outcome, err = c.checkLedger(env, *c.ledger, args)
	case len(args) != 1:
		return outcome, verb.Usagef("give one RECEIPT, or --ledger LEDGER")
	default:
		outcome, err = c.check(env, args[0])
	}
	return outcome, reportGap(env, err)
}

// reportGap prints the report of a check that could not start, and passes err on.
func reportGap(env *verb.Env, err error) error {
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		return cmp.Or(env.PrintJSON(struct {
			Verdict verdict.Verdict `json:"verdict"`
			verdict.Gap
		}{verdict.CouldNotLook, gap.Gap}), err)
	}
	return err
}

// lists reads the lists that were named.
func (c compactCommand) lists() (pre, post *compact.List, err error) {
	if *c.pre != "" {
		pre, err = compact.ReadList(*c.pre)
	}
	if *c.post != "" && err == nil {
		post, err = compact.ReadList(*c.post)
	}
	return pre, post, err
}

func (c compactCommand) check(env *verb.Env, path string) (outcome verb.Outcome, err error) {
	row, err := compact.ReadRow(path)
	if errors.Is(err, compact.ErrLedger) {
		return c.checkLedger(env, path, nil)
	} else if err != nil {
		return outcome, err
	}
	pre, post, err := c.lists()
	if err != nil {
		return outcome, err
	}
	r := compact.Check(row, path, pre, post)
	if r.Gap != nil && r.Reason == verdict.ReasonBounded {
		outcome.Case = verb.Incomplete
	}
	outcome.Verdict = r.Verdict
	return outcome, env.PrintJSON(r)
}

func (c compactCommand) checkLedger(env *verb.Env, path string, names []string) (outcome verb.Outcome, err error) {
	lists := map[string]*compact.List{}
	for _, name := range slices.Concat(names, []string{*c.pre, *c.post}) {
		if name == "" {
			continue
		}
		if lists[name], err = compact.ReadList(name); err != nil {
			return outcome, err
		}
	}
	r := compact.CheckLedger(path, lists)
	r.RequireSides(path, lists[*c.pre], lists[*c.post])
	env.Notef("%s; the chain is %v", r.Summary("receipt"), r.Ledger.Verdict)
	return verb.Outcome{Verdict: r.Verdict}, env.PrintJSON(r)
}

func (c compactCommand) issue(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) > 0 || *c.pre == "" || *c.post == "" {
		return verb.Outcome{}, verb.Usagef("issue takes --pre PRE and --post POST, and no other argument")
	}
	pre, post, err := c.lists()
	if err != nil {
		return verb.Outcome{}, verb.BadInput(err)
	}
	r, err := compact.Issue(pre, post, cmp.Or(*c.compactor, "unspecified"), cmp.Or(*c.method, "unspecified"))
	if err != nil {
		return verb.Outcome{}, err
	}
	return deliverCompaction(env, r, *c.ledger)
}

// deliverCompaction prints a receipt, after appending it to the ledger at path if
// there is one.
func deliverCompaction(env *verb.Env, r *compact.Receipt, path string) (verb.Outcome, error) {
	if path != "" {
		if err := r.AppendTo(env.NewWriter(path)); err != nil {
			return verb.Outcome{}, notAppended(err)
		}
	}
	return verb.Done, env.PrintJSON(r)
}

// notAppended marks a failed append as bad input if the row or the path is at fault.
func notAppended(err error) error {
	if _, refused := errors.AsType[*ledger.RowError](err); refused || wrongPath(err) {
		return verb.BadInput(err)
	}
	return err
}
