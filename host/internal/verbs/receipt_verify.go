package verbs

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptVerify = receiptCommand{
	name:  "verify",
	usage: []string{"FILE [--ledger FILE] [--ots [--block-header HEX]]", "--batch FILE|FOLDER|PATTERN... [--ledger FILE] [--ots]"},
	help: `"verify" recomputes a receipt's digest and finds its row in an intact ledger:
the one beside it, unless --ledger names another. Without a ledger it says COULD
NOT LOOK. It never uses the network.`,
	shared: checkingFlags,
	setup: func(flags *pflag.FlagSet, f *receiptFlags) verb.Run {
		batch := flags.Bool("batch", false, "verify many receipts, with a line for each")
		return func(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
			opts, err := f.checking()
			switch {
			case err != nil:
				return outcome, err
			case *batch && len(args) > 0:
				return verifyReceipts(env, args, opts)
			case len(args) != 1 || isFolder(args[0]):
				return outcome, verb.Usagef("give one receipt FILE, or --batch and any number of files, folders and patterns")
			}
			return verifyReceipt(env, args[0], opts)
		}
	},
}

func verifyReceipt(env *verb.Env, path string, opts receipt.Options) (verb.Outcome, error) {
	r := receipt.Verify(path, opts)
	outcome := verb.Outcome{Verdict: r.Verdict}
	if r.Err != nil {
		return outcome, r.Err
	}
	if r.OnlyLacksLedger {
		outcome.Case = verb.NoLedger
	}
	if r.Reason != "" {
		defer env.Notef("%v: %s", r.Verdict, r.Reason)
	}
	return outcome, env.PrintJSON(r)
}

func verifyReceipts(env *verb.Env, targets []string, opts receipt.Options) (verb.Outcome, error) {
	paths, err := receipt.Targets(targets)
	if err != nil {
		return verb.Outcome{}, err
	}
	results := receipt.VerifyAll(paths, opts)
	uses := map[string]int{}
	for _, path := range paths {
		uses[filepath.Base(path)]++
	}
	names, widest := make([]string, len(paths)), 0
	for i, path := range paths {
		if uses[filepath.Base(path)] == 1 {
			path = filepath.Base(path)
		}
		// Two spaces part the fields, so a name must not have them.
		names[i] = strings.ReplaceAll(quote.Visible(path), "  ", ` \x20`)
		widest = max(widest, terminal.Width(names[i]))
	}
	out := bufio.NewWriter(env.Stdout)
	for i, r := range results {
		fmt.Fprintf(out, "%s%*s  %-14v  ledger=%s", names[i], widest-terminal.Width(names[i]), "", r.Verdict, r.Ledger.Status)
		if label := r.AnchorLabel(); label != "" {
			fmt.Fprintf(out, "  anchor=%s", label)
		}
		fmt.Fprintf(out, "  witness=%s", cmp.Or(r.Witness.Verdict, receipt.NotChecked))
		if r.Reason != "" {
			fmt.Fprintf(out, "  -- %s", quote.Visible(r.Reason))
		}
		fmt.Fprintln(out)
	}
	counts := receipt.Count(results)
	fmt.Fprintln(out, counts.Summary("receipt"))
	return verb.Outcome{Verdict: counts.Worst()}, out.Flush()
}
