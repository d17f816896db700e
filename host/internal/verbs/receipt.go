package verbs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// receiptCommands returns the subcommands, in the order of help.
func receiptCommands() []receiptCommand {
	return []receiptCommand{
		receiptIssue,
		receiptCite,
		receiptVerify,
		receiptExhibit,
		receiptUpgrade,
		receiptBallot,
		receiptReport,
		receiptArchive,
	}
}

// A receiptCommand is one subcommand of "receipt".
type receiptCommand struct {
	name   string
	usage  []string // each form, after the name
	help   string
	shared string // the names of the [receiptFlags] that it takes
	// setup declares its other flags. What it returns gets the arguments after the name.
	setup func(flags *pflag.FlagSet, f *receiptFlags) verb.Run
}

func receiptVerb() verb.Verb {
	var names, usage, help []string
	for _, c := range receiptCommands() {
		names, help = append(names, c.name), append(help, c.help)
		for _, form := range c.usage {
			usage = append(usage, c.name+" "+form)
		}
	}
	return verb.Verb{
		Name: "receipt", Family: verb.Record, Summary: "issue portable proof that a check was made, or verify it",
		Usage: usage, Help: strings.Join(help, "\n\n"),
		Examples: []string{
			"arcaeon receipt issue restore.json",
			"arcaeon receipt verify restore.receipt.json",
			"arcaeon receipt verify --batch receipts",
		},
		Complete: subcommands(names...),
		Setup:    setUpReceipt,
	}
}

func setUpReceipt(flags *pflag.FlagSet) verb.Run {
	shared := declareReceiptFlags(flags)
	runs, takers := map[string]verb.Run{}, map[string][]string{} // by subcommand, and by flag
	for _, c := range receiptCommands() {
		own := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
		own.SortFlags = false
		runs[c.name] = c.setup(own, shared)
		own.VisitAll(func(f *pflag.Flag) { flags.AddFlag(f); takers[f.Name] = append(takers[f.Name], c.name) })
		for name := range strings.FieldsSeq(c.shared) {
			takers[name] = append(takers[name], c.name)
		}
	}
	return func(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
		if len(args) == 0 {
			return outcome, verb.Usagef("say what to do")
		}
		if runs[args[0]] == nil {
			return outcome, verb.Usagef("%q is none of the forms below", args[0])
		}
		flags.Visit(func(f *pflag.Flag) {
			if those := takers[f.Name]; those != nil && !slices.Contains(those, args[0]) {
				err = verb.Usagef("--%s goes with %s, not with %s", f.Name, strings.Join(those, ", "), args[0])
			}
		})
		if err != nil {
			return outcome, err
		}
		outcome, err = runs[args[0]](env, args[1:])
		return endReceipt(env, outcome, err)
	}
}

// endReceipt names the ending for --legacy-exit, and prints an error after
// "error:", which scripts look for.
func endReceipt(env *verb.Env, outcome verb.Outcome, err error) (verb.Outcome, error) {
	if err == nil {
		switch {
		case outcome.Done:
		case outcome.Verdict == verdict.Broken:
			outcome.Case = cmp.Or(outcome.Case, verb.NotVerified)
		case outcome.Verdict == verdict.CouldNotLook:
			outcome.Case = cmp.Or(outcome.Case, verb.Incomplete)
		}
		return outcome, nil
	}
	outcome.Case = cmp.Or(outcome.Case, verb.ReceiptError)
	usage, misused := errors.AsType[*verb.UsageError](err)
	_, badRequest := errors.AsType[receipt.RequestError](err)
	_, refused := errors.AsType[verdict.Refusal](err)
	switch {
	case misused && usage.Syntax: // the host adds the forms
		return outcome, fmt.Errorf("error: %w", err)
	case misused || badRequest:
		outcome.Exit = new(verdict.ExitUsage)
	case refused || outcome.Verdict == verdict.Broken:
		outcome.Exit = new(verdict.ExitFinding)
	default:
		outcome.Exit, err = new(verdict.ExitCouldNotLook), fmt.Errorf("%v: %w", verdict.CouldNotLook, err)
	}
	fmt.Fprintln(env.Stderr, "error:", quote.Visible(withFileFix(err)))
	return outcome, nil
}

func badFile(err error) error { return verb.BadInput(errors.New(withFileFix(err))) }

// withFileFix returns the text of err and, if that ends with a path that could not
// be used, what to do about it.
func withFileFix(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		if before, last := strings.CutSuffix(err.Error(), failed.Error()); last {
			return before + verdict.FileGap("", failed.Path, failed).AsError().Error()
		}
	}
	return err.Error()
}
