package verbs

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var baselineVerb = verb.Verb{
	Name: "baseline", Family: verb.Prove, Summary: "record a model's answers to fixed probes, and later show what changed",
	Usage: []string{
		"register --probes PATH --label LABEL --cmd CMD [--scoring v2|v3]",
		"compare --against FILE --cmd CMD [--probes PATH] [--max-drop X]", "starter [FILE]", "selftest",
	},
	Help: `CMD is run by the shell once for each probe, with the prompt on stdin. Its stdout
is the answer. "register" saves the scored answers, and puts their digest in a
ledger. "compare" checks that the probes and the registration are unchanged, asks
again, and lists the scores that moved. Its word is COMPARED, and it exits 0
whatever moved, unless --max-drop is given. A probe without a score, because CMD
failed or timed out, makes either exit 3.

"starter" writes 20 probes to begin with, to a new FILE or to stdout. Their
answers are model-labelled.`,
	Examples: []string{
		"arcaeon baseline starter probes.jsonl", "arcaeon baseline register --probes probes.jsonl --label before --cmd ./ask.sh",
		"arcaeon baseline compare --against registrations/before_*.json --cmd ./ask.sh --max-drop 0.05",
	},
	Complete: subcommands("register", "compare", "starter", "selftest"),
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return baselineCommand{
			probes:  textFlag(flags, "probes", "the `PATH` of a JSON Lines file or a folder of them (compare: the registered path)"),
			label:   flags.String("label", "", "register: a `LABEL` for the registration and its file"),
			scoring: flags.String("scoring", "v2", "register: the `VERSION` of the scoring rules, v2 or the stricter v3"),
			against: textFlag(flags, "against", "compare: the registration `FILE`"),
			maxDrop: flags.Float64("max-drop", 0, "compare: exit 1 if the mean score falls by more than `X`"),
			out:     textFlag(flags, "out", "the `DIR` for the result (default: registrations, or comparisons)"),
			probeFlags: newProbeFlags(flags, "",
				flags.String("ledger", "arcaeon_baseline_ledger.jsonl", "the `LEDGER` that vouches for registrations; \"\" for none")),
			json: flags.Bool("json", false, "print the result as JSON"),
		}.dispatch
	},
}

type baselineCommand struct {
	probeFlags
	probes, label, scoring, against, out *string
	maxDrop                              *float64
	json                                 *bool
}

func (c baselineCommand) dispatch(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		return verb.Outcome{}, verb.Usagef("say what to do")
	}
	running := []string{"out", "ledger", "timeout", "jobs", "json"}
	form, known := map[string]probeForm{
		"register": {0, []string{"probes", "label", "cmd"}, slices.Concat(running, []string{"scoring"}), c.register},
		"compare":  {0, []string{"against", "cmd"}, slices.Concat(running, []string{"probes", "max-drop"}), c.compare},
		"starter":  {1, nil, nil, writeStarter},
		"selftest": {0, nil, []string{"json"}, func(env *verb.Env, _ []string) (verb.Outcome, error) {
			return runSelftests(env, []string{"baseline"})
		}},
	}[args[0]]
	if !known {
		return verb.Outcome{}, verb.Usagef("there is no subcommand %q", args[0])
	}
	if err := c.check(args[0], form, len(args)-1); err != nil {
		return verb.Outcome{}, err
	}
	if !(*c.maxDrop >= 0) || math.IsInf(*c.maxDrop, 0) {
		return verb.Outcome{}, verb.Usagef("--max-drop must be 0 or more, in points of the mean score, such as 0.05")
	}
	outcome, err := form.run(env, args[1:])
	if _, bad := errors.AsType[*baseline.InputError](err); bad || wrongPath(err) {
		err = verb.BadInput(err)
	}
	return outcome, err
}

func writeStarter(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 || args[0] == stdinPath {
		_, err := fmt.Fprint(env.Stdout, baseline.Starter)
		return verb.Done, err
	}
	err := os.MkdirAll(filepath.Dir(args[0]), 0o777)
	if err == nil {
		err = durable.Create(args[0], []byte(baseline.Starter))
	}
	if errors.Is(err, fs.ErrExist) {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s exists, and was left as it is; name a new file", args[0]))
	} else if err != nil {
		return verb.Outcome{}, err
	}
	env.Notef("wrote the probes; next: arcaeon baseline register --probes %s --label before --cmd CMD", quote.ShellPath(args[0]))
	return verb.Done, nil
}
