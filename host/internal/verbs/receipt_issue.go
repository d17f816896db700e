package verbs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptIssue = receiptCommand{
	name:  "issue",
	usage: []string{"BODY|FILE|- [--out FILE] [--exhibit FILE] [--ledger FILE] [--anchor]", "FILE|- --out-dir FOLDER [--ledger FILE] [--anchor]"},
	help: `"issue" makes a receipt from a JSON object with "kind", "subject", "checks" and
"scope" (the lists "proves" and "does_not_prove"). It appends the body's digest
to the ledger, pins that row, and writes NAME.receipt.json. With --out-dir, each
line of the input is a body. The pin goes beside the ledger, or to the hosted
witness if ARCAEON_WITNESS_URL and ARCAEON_WITNESS_KEY are both set.`,
	shared: issuingFlags + " out-dir",
	setup:  func(_ *pflag.FlagSet, f *receiptFlags) verb.Run { return f.issue },
}

func (f *receiptFlags) issue(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	switch {
	case len(args) != 1:
		return outcome, verb.Usagef(`give one body: its JSON, its file, or "-" for stdin`)
	case *f.outDir != "" && *f.out+*f.exhibit != "":
		return outcome, verb.Usagef("--out and --exhibit are for one receipt, and --out-dir for many")
	}
	file := args[0]
	if file == stdinPath || strings.HasPrefix(strings.TrimSpace(file), "{") {
		file = ""
	}
	issuer, err := f.issuer(env, "receipt", file)
	if err != nil {
		return outcome, err
	}
	orders, err := readOrders(env, args[0], file)
	switch {
	case err != nil:
		return outcome, err
	case *f.outDir != "":
		return issueInto(env, issuer, orders, *f.outDir, file)
	case len(orders) > 1:
		return outcome, verb.Usagef("the input has %d bodies; give --out-dir FOLDER for their receipts", len(orders))
	}
	order := f.order(file, orders[0].Body)
	if order.Source = orders[0].Source; file == "" && *f.out == "" {
		order.Path, order.Folder = "", "."
	}
	return issueOne(env, issuer, order)
}

// readOrders reads the bodies in file or, if that is empty, in stdin or arg itself.
func readOrders(env *verb.Env, arg, file string) ([]receipt.Order, error) {
	switch {
	case arg == stdinPath:
		return receipt.ReadOrders(env.Stdin, "stdin")
	case file == "":
		return receipt.ReadOrders(strings.NewReader(arg), "the body")
	}
	in, err := os.Open(file)
	if err != nil {
		return nil, badFile(err)
	}
	defer in.Close()
	return receipt.ReadOrders(in, file)
}

func issueInto(env *verb.Env, issuer receipt.Issuer, orders []receipt.Order, folder, file string) (verb.Outcome, error) {
	for n := range orders {
		if file == "" {
			orders[n].Folder = folder
		} else {
			orders[n].Path = filepath.Join(folder, fmt.Sprintf("%s-%06d%s", stemOf(file), n+1, receipt.FileSuffix))
		}
	}
	issued, outcome, err := issueAll(env, issuer, orders)
	if err != nil {
		return outcome, err
	}
	noun := "receipts"
	if len(orders) == 1 {
		noun = "receipt"
	}
	fmt.Fprintf(env.Stdout, "%d %s issued | %s\n", len(orders), noun, issuedLine(issuer, issued))
	return outcome, nil
}

// issueOne issues a receipt, and prints its exhibit and its path.
func issueOne(env *verb.Env, issuer receipt.Issuer, order receipt.Order) (verb.Outcome, error) {
	issued, outcome, err := issueAll(env, issuer, []receipt.Order{order})
	if err != nil {
		return outcome, err
	}
	exhibit, err := receipt.Exhibit(issued.Last().Text)
	fmt.Fprintf(env.Stdout, "%s\nreceipt written: %s\n", exhibit, quote.Visible(issued.Last().Path))
	return outcome, err
}

// issueAll issues receipts, and prints only what they lack.
func issueAll(env *verb.Env, issuer receipt.Issuer, orders []receipt.Order) (*receipt.Issued, verb.Outcome, error) {
	issued, err := issuer.Issue(context.Background(), orders)
	if wrongPath(err) {
		err = badFile(err)
	}
	if err != nil {
		return nil, verb.Outcome{}, err
	}
	adviseOnLedger(env, issuer.Ledger, issued)
	for _, gap := range issued.Gaps {
		env.Notef("%v: %s", verdict.CouldNotLook, gap)
	}
	if len(issued.Gaps) > 0 {
		return issued, verb.Outcome{Case: verb.Unwitnessed}, nil
	}
	return issued, verb.Done, nil
}

// adviseOnLedger says how to check receipts whose ledger is not beside them.
func adviseOnLedger(env *verb.Env, ledger string, issued *receipt.Issued) {
	target := issued.Last().Path
	folder := filepath.Dir(target)
	if durable.SamePath(filepath.Join(folder, filepath.Base(ledger)), ledger) {
		return
	}
	if len(issued.Receipts) > 1 {
		target = folder
	}
	env.Notef("the ledger is in another folder, so check with: arcaeon receipt verify --batch %s --ledger %s",
		quote.ShellPath(target), quote.ShellPath(ledger))
}

// issuedLine says where the ledger's head is after issuing.
func issuedLine(issuer receipt.Issuer, issued *receipt.Issued) string {
	last := issued.Last()
	return quote.Visible(fmt.Sprintf("ledger=%s namespace=%s rows=%d chain=%s", filepath.Base(issuer.Ledger), issuer.Namespace, last.Row, last.Chain))
}
