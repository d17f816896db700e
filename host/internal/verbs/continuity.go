package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/continuity"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

const dropsLedger = "arcaeon_continuity_drops.jsonl"

var continuityVerb = verb.Verb{
	Name: "continuity", Family: verb.Prove, Summary: "check that a later instance of an agent restates what it declared",
	Usage: []string{
		"snapshot MANIFEST [--label LABEL] [--id-scheme index|content] [--ledger LEDGER]",
		"verify SNAPSHOT --answers FILE|--cmd CMD [--loose] [--ledger LEDGER]", "diff BEFORE AFTER [--ledger LEDGER]", "items MANIFEST",
	},
	Help: `MANIFEST is a JSON object: an agent's goals, rules and open work. "snapshot"
prints it with a probe for each item. "verify" holds answers against those probes:
from FILE, a JSON object of answers by probe id, or from CMD, which the shell runs
for each probe with the prompt on stdin. Its word is MATCHED or ALTERED.

"diff" prints a compaction receipt for what AFTER dropped from BEFORE, which are
manifests or snapshots, and appends it to ` + dropsLedger + `.
"items" prints the list that "arcaeon compact" checks such a receipt against.`,
	Examples: []string{
		"arcaeon continuity snapshot manifest.json --ledger agent.jsonl > snapshot.json",
		"arcaeon continuity verify snapshot.json --cmd ./ask.sh --ledger agent.jsonl",
		"arcaeon continuity diff snapshot.json tomorrow.json",
	},
	Complete: subcommands("snapshot", "verify", "diff", "items"),
	Setup: func(flags *pflag.FlagSet) verb.Run {
		ledger := flags.String("ledger", "", "append a row to `LEDGER`; for verify, it must also vouch for the snapshot")
		return continuityCommand{
			probeFlags: newProbeFlags(flags, "verify: ", ledger),

			label:    textFlag(flags, "label", "snapshot: its `LABEL` (default continuity)"),
			scheme:   textFlag(flags, "id-scheme", "snapshot: the `SCHEME` that names an array's items, index (default) or content"),
			answers:  textFlag(flags, "answers", "verify: the `FILE` of answers"),
			loose:    flags.Bool("loose", false, "verify: accept an answer that merely contains the declared value"),
			severity: flags.StringToString("severity", nil, "verify: label a field's divergences, as `FIELD=LEVEL`"),
		}.dispatch
	},
}

type continuityCommand struct {
	probeFlags
	label, scheme, answers *string
	loose                  *bool
	severity               *map[string]string
}

func (c continuityCommand) dispatch(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		return verb.Outcome{}, verb.Usagef("say what to do")
	}
	form, known := map[string]probeForm{
		"snapshot": {operands: 1, allowed: []string{"label", "id-scheme", "ledger"}, run: c.snapshot},
		"verify":   {operands: 1, allowed: []string{"answers", "cmd", "timeout", "jobs", "loose", "severity", "ledger"}, run: c.verify},
		"diff":     {operands: 2, allowed: []string{"ledger"}, run: c.diff},
		"items":    {operands: 1, run: printManifestItems},
	}[args[0]]
	switch {
	case !known:
		return verb.Outcome{}, verb.Usagef("there is no subcommand %q", args[0])
	case len(args)-1 < form.operands:
		return verb.Outcome{}, verb.Usagef("%s lacks a file", args[0])
	case *c.ledger == "" && c.flags.Changed("ledger") && args[0] != "diff":
		return verb.Outcome{}, verb.Usagef("LEDGER must be the path of a file")
	}
	if err := c.check(args[0], form, len(args)-1); err != nil {
		return verb.Outcome{}, err
	}
	return form.run(env, args[1:])
}

func readManifest(path string) (*continuity.Manifest, error) {
	m, err := continuity.ReadManifest(path)
	if err == nil {
		return m, nil
	} else if _, named := errors.AsType[*fs.PathError](err); named {
		err = verdict.FileGap("a manifest", path, err).AsError()
	} else {
		err = fmt.Errorf("%s: %w", path, err)
	}
	if _, changed := errors.AsType[verdict.Refusal](err); changed {
		return nil, err
	}
	return nil, verb.BadInput(err)
}

func (c continuityCommand) snapshot(env *verb.Env, args []string) (verb.Outcome, error) {
	m, err := readManifest(args[0])
	if err != nil {
		return verb.Outcome{}, err
	}
	s, err := continuity.Take(m, *c.label, continuity.IDScheme(*c.scheme))
	if err != nil {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s: %w", args[0], err))
	}
	if *c.ledger != "" {
		if err := s.AppendTo(env.NewWriter(*c.ledger), *c.ledger); err != nil {
			return verb.Outcome{}, notAppended(err)
		}
	}
	return verb.Done, env.PrintJSON(s)
}

func (c continuityCommand) verify(env *verb.Env, args []string) (verb.Outcome, error) {
	if (*c.answers == "") == (*c.cmd == "") {
		return verb.Outcome{}, verb.Usagef("verify needs either --answers FILE or --cmd CMD")
	}
	v, err := c.restate(env, args[0])
	if _, changed := errors.AsType[verdict.Refusal](err); changed {
		return verb.Outcome{}, cmp.Or(env.PrintJSON(notDone{Verdict: new(verdict.Broken), Error: err.Error()}), err)
	} else if err != nil {
		return verb.Outcome{}, reportGap(env, err)
	}
	if *c.ledger != "" {
		if _, err = v.AppendTo(env.NewWriter(*c.ledger)); err != nil {
			err = fmt.Errorf("the verdict was not recorded: %w", err)
		}
	}
	env.Notef("%v: %d restated, %d diverged, %d unanswered", v.Verdict, v.Counts.Verified, v.Counts.Broken, v.Counts.CouldNotLook)
	return verb.Outcome{Verdict: v.Verdict}, cmp.Or(env.PrintJSON(v), err)
}

func (c continuityCommand) restate(env *verb.Env, path string) (v *continuity.Verdict, err error) {
	s, err := continuity.ReadSnapshot(path)
	if err != nil {
		return nil, err
	}
	for _, field := range slices.Sorted(maps.Keys(*c.severity)) {
		if !s.HasField(field) {
			return nil, verb.Usagef("--severity names %q, which is no field of the manifest; give one of its keys", field)
		}
	}
	verify := func(ctx context.Context, run baseline.Run) (err error) {
		v, err = s.Verify(ctx, continuity.Check{Run: run, Loose: *c.loose, Ledger: *c.ledger, Severity: *c.severity})
		return err
	}
	if *c.answers == "" {
		err = c.asking(env, len(s.Probes), verify)
		return v, err
	}
	answers, err := continuity.ReadAnswers(*c.answers)
	if err != nil {
		return nil, err
	}
	err = verify(context.Background(), baseline.Run{Runner: answers})
	return v, err
}

func (c continuityCommand) diff(env *verb.Env, args []string) (verb.Outcome, error) {
	before, err := readManifest(args[0])
	if err != nil {
		return verb.Outcome{}, err
	}
	after, err := readManifest(args[1])
	if err != nil {
		return verb.Outcome{}, err
	}
	r, dropped, err := continuity.Diff(before, after)
	if err != nil {
		return verb.Outcome{}, verb.BadInput(err)
	}
	if len(dropped) > 0 {
		env.Notef("dropped or changed, %d of %d: %.1000s", len(dropped), r.Pre.Count, strings.Join(dropped, ", "))
	}
	if !c.flags.Changed("ledger") {
		*c.ledger = dropsLedger
	}
	return deliverCompaction(env, r, *c.ledger)
}

func printManifestItems(env *verb.Env, args []string) (verb.Outcome, error) {
	m, err := readManifest(args[0])
	if err != nil {
		return verb.Outcome{}, err
	}
	_, err = env.Stdout.Write(m.Items())
	return verb.Done, err
}
