package verbs

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var verifyVerb = verb.Verb{
	Name: "verify", Family: verb.Record, Summary: "check that no row was changed, removed or moved",
	Usage: []string{"LEDGER [--strict] [--witness PINS [--ns NS]]", "LEDGER [--strict] --remote --ns NS", "LEDGER|FOLDER... [--strict]"},
	Help: `Checks every row against the chain and prints a JSON report: VERIFIED (exit 0),
BROKEN (1) or COULD NOT LOOK (3). "-" reads standard input. Several paths, or a
folder's *.jsonl at any depth, give the worst verdict and three counts.

Only --witness or --remote can show that rows were cut from the end, or that the
ledger was rewritten whole.`,
	Examples: []string{
		"arcaeon verify agent.jsonl",
		"arcaeon verify agent.jsonl --witness pins.jsonl --ns agent",
		"arcaeon verify agent.jsonl --remote --ns acme-agent",
		"arcaeon verify logs/",
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		c := verifyCommand{
			strict:    strictFlag(flags),
			witness:   textFlag(flags, "witness", "also hold the ledger against the pin file `PINS`"),
			remote:    flags.Bool("remote", false, "also hold the ledger against its latest pin at the hosted witness"),
			namespace: textFlag(flags, "ns", "the namespace `NS` at the hosted witness, or in PINS if it has several"),
		}
		return c.run
	},
}

type verifyCommand struct {
	strict, remote     *bool
	witness, namespace *string
}

func (c verifyCommand) run(env *verb.Env, paths []string) (verb.Outcome, error) {
	many := len(paths) > 1 || len(paths) == 1 && isFolder(paths[0])
	switch {
	case len(paths) == 0:
		return verb.Outcome{}, verb.Usagef("give a LEDGER, a FOLDER or \"-\"")
	case *c.remote && *c.witness != "":
		return verb.Outcome{}, verb.Usagef("give --witness or --remote, not both")
	case *c.remote && *c.namespace == "":
		return verb.Outcome{}, verb.Usagef("--remote needs --ns NS, the namespace that \"pin --remote\" printed")
	case *c.namespace != "" && *c.witness == "" && !*c.remote:
		return verb.Outcome{}, verb.Usagef("--ns needs --witness or --remote")
	case many && *c.witness != "":
		return verb.Outcome{}, verb.Usagef("--witness takes one ledger, not a folder or several")
	case many && *c.remote:
		return verb.Outcome{}, verb.Usagef("--remote takes one ledger, not a folder or several")
	}
	pins, err := c.readPins()
	if err != nil {
		return verb.Outcome{}, err
	}
	progress, done := terminal.Progress(env.Stderr)
	opts := ledger.Options{Strict: *c.strict, Progress: progress}
	if many {
		return verifyMany(env, paths, opts, done)
	}

	report, printed := c.verifyOne(env, paths[0], pins, opts)
	done()
	err = env.PrintJSON(printed)
	advise(env, paths[0], report, opts.Strict)
	return outcomeOf(report), err
}

// readPins returns the pins to compare, or nil if none were asked for. They are
// read before the ledger, so that a pin taken meanwhile cannot seem ahead of it.
func (c verifyCommand) readPins() (*pin.File, error) {
	switch {
	case *c.witness != "":
		return pin.ReadFile(*c.witness), nil
	case !*c.remote:
		return nil, nil
	}
	client, err := hostedClient()
	if err != nil {
		return nil, err
	}
	pins, err := client.Latest(context.Background(), *c.namespace)
	if err != nil {
		return nil, verb.BadInput(err)
	}
	return pins, nil
}

func (c verifyCommand) verifyOne(env *verb.Env, path string, pins *pin.File, opts ledger.Options) (report *ledger.Report, printed any) {
	if pins == nil {
		report = verifyPath(env, path, opts)
		return report, report
	}
	var held *pin.Report
	if path == stdinPath {
		held = pins.Verify(env.Stdin, path, *c.namespace, opts)
	} else {
		held = pins.VerifyFile(path, *c.namespace, opts)
	}
	return held.Report, held
}

func verifyMany(env *verb.Env, paths []string, opts ledger.Options, done func()) (verb.Outcome, error) {
	if slices.Contains(paths, stdinPath) {
		return verb.Outcome{}, verb.Usagef("\"-\" cannot be one of several ledgers; verify it alone")
	}
	summary := ledger.VerifyAll(paths, opts)
	done()
	err := env.PrintJSON(summary)
	outcome := verb.Outcome{Verdict: summary.Verdict}
	for _, file := range summary.Ledgers {
		advise(env, file.Path, file.Report, opts.Strict)
		if file.Err != nil {
			outcome.Case = verb.LedgerUnreadable
		}
	}
	if summary.Gap != nil {
		env.Notef("%v: %v", verdict.CouldNotLook, summary.AsError())
	}
	for _, note := range summary.Notes {
		env.Notef("%s", note)
	}
	env.Notef("%s", summary.Summary("ledger"))
	return outcome, err
}

func verifyPath(env *verb.Env, path string, opts ledger.Options) *ledger.Report {
	if path == stdinPath {
		return ledger.Verify(env.Stdin, path, opts)
	}
	return ledger.VerifyFile(path, opts)
}

func outcomeOf(report *ledger.Report) verb.Outcome {
	outcome := verb.Outcome{Verdict: report.Verdict}
	if report.Err != nil {
		outcome.Case = verb.LedgerUnreadable
	}
	return outcome
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != stdinPath && err == nil && info.IsDir()
}
