package verbs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var distillVerb = verb.Verb{
	Name: "distill", Family: verb.Save, Summary: "cut a tool's output to a budget, with a receipt for each cut",
	Usage: []string{
		"INPUT [--budget N] [--query TEXT] [--schema-hint KIND] [--fill] [--content-only] [--ledger LEDGER]",
		"[INPUT] --check FILE [--row N]", "--verify-calls [PATH]", "serve",
	},
	Help: `Cuts JSON, a table or text from INPUT, or "-" for standard input, to the budget.
A token counts as four characters, and the budget is a hard limit. It prints the
content, and a receipt with the digest of the input and of every cut.

--check holds a receipt, a saved output or a ledger of sealed receipts against
the original INPUT. Exit 1 means that they differ. Without INPUT only the form
is checked, which is exit 3 at best.

"serve" offers this to an agent over MCP, and needs the mcp plugin.
--verify-calls checks the record that it keeps.`,
	Examples: []string{
		"make test 2>&1 | arcaeon distill - --fill --content-only",
		"arcaeon distill reply.json --budget 500 --ledger cuts.jsonl",
		"arcaeon distill reply.json --check cuts.jsonl",
	},
	Complete: func(args []string) ([]string, bool) {
		switch {
		case len(args) == 0:
			return []string{"serve"}, true
		case args[len(args)-1] == "--schema-hint":
			return distillHints, false
		}
		return nil, true
	},
	Handovers: map[string]verb.Run{"serve": withUsage("distill serve", forwardTo("distill-serve"))},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return distillCommand{
			flags:       flags,
			budget:      countFlag(flags, "budget", 1, "keep at most `N` tokens (default 2000)"),
			query:       flags.String("query", "", "keep first what has the words of `TEXT`"),
			hint:        textFlag(flags, "schema-hint", "cut as `KIND`: json, tabular or text (default: by the input)"),
			fill:        flags.Bool("fill", false, "use the whole budget, and keep errors and query hits first"),
			contentOnly: flags.Bool("content-only", false, "print the content alone"),
			ledger:      textFlag(flags, "ledger", "seal the receipt into `LEDGER`"),
			distiller:   textFlag(flags, "distiller", "record `NAME` in the sealed row (default arcaeon-distill)"),
			check:       textFlag(flags, "check", "check the receipt, saved output or ledger in `FILE`"),
			row:         countFlag(flags, "row", 1, "check the ledger's row `N` (default: every receipt of INPUT)"),
			verifyCalls: flags.Bool("verify-calls", false, "verify the call record of serve (default: $ARCAEON_CALL_RECORD, or distill.calls.jsonl)"),
		}.run
	},
}

var distillHints = []string{string(distill.JSON), string(distill.Tabular), string(distill.Text)}

type distillCommand struct {
	flags                                 *pflag.FlagSet
	budget, row                           *int64
	query, hint, ledger, distiller, check *string
	fill, contentOnly, verifyCalls        *bool
}

func (c distillCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	cutting := []string{"budget", "schema-hint", "fill", "content-only", "ledger", "distiller"}
	switch {
	case len(args) > 1 || slices.Contains(args, ""):
		return verb.Outcome{}, verb.Usagef("give one file")
	case *c.verifyCalls && slices.ContainsFunc(append(cutting, "query", "check", "row"), c.flags.Changed):
		return verb.Outcome{}, verb.Usagef("--verify-calls goes with no other flag")
	case *c.verifyCalls:
		return distillVerifyCalls(env, args)
	case slices.Contains(args, "serve"):
		return verb.Outcome{}, verb.Usagef(`"serve" must come straight after distill; for a file of that name, give ./serve`)
	case *c.check != "" && slices.ContainsFunc(cutting, c.flags.Changed):
		return verb.Outcome{}, verb.Usagef("--check goes only with --row and --query: the receipt says how the input was cut")
	case *c.check != "":
		return c.checkReceipts(env, args)
	case len(args) == 0:
		return verb.Outcome{}, verb.Usagef(`give INPUT, or "-" for standard input`)
	case *c.row > 0:
		return verb.Outcome{}, verb.Usagef("--row needs --check")
	case *c.hint != "" && !slices.Contains(distillHints, *c.hint):
		return verb.Outcome{}, verb.Usagef("--schema-hint must be json, tabular or text")
	case *c.distiller != "" && *c.ledger == "":
		return verb.Outcome{}, verb.Usagef("--distiller needs --ledger")
	case *c.ledger == stdinPath || *c.ledger != "" && durable.SamePath(*c.ledger, args[0]):
		return verb.Outcome{}, verb.Usagef("--ledger must be a file, and not INPUT")
	}
	return c.cut(env, args[0])
}

func (c distillCommand) cut(env *verb.Env, path string) (verb.Outcome, error) {
	input, err := readDistillInput(env, path)
	if err != nil {
		return verb.Outcome{}, err
	}
	opts := distill.Options{Budget: distill.DefaultBudget, Query: *c.query, Hint: distill.Strategy(*c.hint), Fill: *c.fill}
	if *c.budget > 0 {
		opts.Budget = int(min(*c.budget, math.MaxInt))
	}
	result, err := distill.Distill(input, opts)
	switch {
	case errors.Is(err, distill.ErrNotUTF8) || errors.Is(err, distill.ErrHint) || errors.Is(err, distill.ErrBudget):
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s: %w", path, err))
	case err != nil && *c.contentOnly: // a reader of stdout would take a report for the content
		return verb.Outcome{}, fmt.Errorf("%v: %w", verdict.CouldNotLook, err)
	case err != nil:
		return verb.Outcome{}, env.PrintJSON(struct {
			Verdict verdict.Verdict `json:"verdict"`
			Reason  string          `json:"reason"`
		}{verdict.CouldNotLook, err.Error()})
	}
	if *c.ledger != "" {
		if _, err := result.Receipt.Seal(env.NewWriter(*c.ledger), *c.distiller); err != nil {
			if err = fmt.Errorf("the receipt was not sealed: %w", err); wrongPath(err) {
				err = verb.BadInput(err)
			}
			return verb.Outcome{}, err
		}
	}
	return verb.Done, c.print(env.Stdout, result)
}

func (c distillCommand) print(out io.Writer, result *distill.Result) error {
	text, err := result.Bare()
	if !*c.contentOnly {
		text, err = result.Line()
	}
	if err != nil {
		return err
	}
	if !terminal.Is(out) {
		_, err = out.Write(text)
		return err
	}
	var shown bytes.Buffer
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i := range cells {
			cells[i] = quote.Visible(cells[i])
		}
		fmt.Fprintln(&shown, strings.Join(cells, "\t"))
	}
	_, err = shown.WriteTo(out)
	return err
}
