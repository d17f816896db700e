package cohort

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

// A Cohort is a set of receipt files, and the way to check them.
type Cohort struct {
	source  string
	paths   []string
	options receipt.Options
}

// Find returns the receipts that target names, as [receipt.Targets] reads it. A
// *.jsonl file stands for the receipts beside it, checked against that ledger.
// opts.Each is not used.
func Find(target string, opts receipt.Options) (*Cohort, error) {
	c := &Cohort{source: target, options: opts}
	if absolute, err := filepath.Abs(target); err == nil {
		c.source = filepath.Base(absolute) // the folders above are nobody's business
	}
	if info, err := os.Stat(target); strings.EqualFold(filepath.Ext(target), ".jsonl") && (err != nil || !info.IsDir()) {
		if opts.Ledger != "" && !durable.SamePath(opts.Ledger, target) {
			return nil, refuse("%s and %s are both given as the ledger; name the receipts' folder instead of the first", target, opts.Ledger)
		}
		c.options.Ledger, target = target, filepath.Dir(target)
	}
	var err error
	if c.paths, err = receipt.Targets([]string{target}); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(target); os.IsNotExist(err) && slices.Equal(c.paths, []string{target}) {
		return nil, refuse("no receipts in %s; check the path", target)
	}
	return c, nil
}

// Report verifies each receipt. A row's cells come from the bytes that were verified.
func (c *Cohort) Report() *Report {
	rows, ledgers := check(c.paths, c.options)
	r := newReport(c.header(ledgers, time.Now().UTC().Format(ledger.TimeLayout)), rows)
	r.inputs = slices.Concat(c.paths, ledgers, []string{c.options.Ledger})
	return r
}

func (c *Cohort) header(ledgers []string, at string) Header {
	names := make([]string, len(ledgers))
	for i, path := range ledgers {
		names[i] = filepath.Base(path)
	}
	return Header{Source: c.source, Ledger: cmp.Or(strings.Join(names, "; "), "(none found)"), GeneratedAt: at}
}

// check returns a row for each receipt, and the paths of the ledgers that were read.
func check(paths []string, opts receipt.Options) (rows []Row, ledgers []string) {
	rows = make([]Row, len(paths))
	opts.Each = func(i int, _ []byte, root canon.Value) { rows[i] = stated(root) }
	for i, result := range receipt.VerifyAll(paths, opts) {
		row := &rows[i]
		row.File, row.ID, row.verdict, row.Verdict = filepath.Base(paths[i]), result.Digest, result.Verdict, result.Machine()
		row.Ledger, row.Anchor, row.Reason = result.Ledger.Status, result.AnchorLabel(), result.Reason
		if result.LedgerPath != "" {
			ledgers = append(ledgers, result.LedgerPath)
		}
	}
	slices.Sort(ledgers)
	return rows, slices.Compact(ledgers)
}

// stated returns the cells that a receipt fills itself.
func stated(root canon.Value) Row {
	subject, extra, scope := root.Get("subject"), root.Get("extra"), root.Get("scope")
	var ballot canon.Value
	for first := range root.Get("checks").Items() {
		ballot = first.Get("ballot")
		break
	}
	return Row{
		Issuer: cell(extra.Get("issuer")), Cohort: cell(extra.Get("cohort")),
		Trainee: cell(subject.Get("trainee")), Scenario: cell(subject.Get("scenario")),
		Score: receipt.Score(ballot), IssuedAt: cell(root.Get("issued_at")),
		proves: joined(scope.Get("proves")), doesNotProve: joined(scope.Get("does_not_prove")),
	}
}

// cell returns a string's text, and any other value, such as a trainee's number, as JSON.
func cell(v canon.Value) string {
	if v.Unset() || v.Kind() == canon.String {
		return v.Text()
	}
	return string(canon.Form{}.Append(nil, v))
}

func joined(list canon.Value) string {
	var items []string
	for item := range list.Items() {
		items = append(items, cell(item))
	}
	return strings.Join(items, "; ")
}

func refuse(format string, args ...any) error {
	return receipt.RequestError(fmt.Sprintf(format, args...))
}
