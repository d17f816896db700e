package verbs

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt/cohort"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptReport = receiptCommand{
	name:  "roster-report",
	usage: []string{"FOLDER|PATTERN|LEDGER [--json] [--out FILE]"},
	help: `"roster-report" verifies a cohort's receipts, and prints a row for each as CSV
or JSON. A LEDGER stands for the receipts beside it.`,
	shared: checkingFlags + " out force",
	setup: func(flags *pflag.FlagSet, f *receiptFlags) verb.Run {
		asJSON := flags.Bool("json", false, "write the report as JSON")
		return func(env *verb.Env, args []string) (verb.Outcome, error) { return rosterReport(env, f, args, *asJSON) }
	},
}

func rosterReport(env *verb.Env, f *receiptFlags, args []string, asJSON bool) (verb.Outcome, error) {
	c, err := findCohort(f, args)
	if err != nil {
		return verb.Outcome{}, err
	}
	report := c.Report()
	var text []byte
	if !asJSON {
		text = report.CSV()
	} else if text, err = report.JSON(); err != nil {
		return verb.Outcome{}, err
	}
	if *f.out == "" || *f.out == stdinPath {
		_, err = env.Stdout.Write(text)
	} else if err = report.Save(*f.out, text, *f.force); err == nil {
		fmt.Fprintf(env.Stdout, "%s\nreport written: %s\n", report.Counts.Summary("receipt"), quote.Visible(*f.out))
	}
	if err != nil {
		return verb.Outcome{}, err
	}
	return verb.Outcome{Verdict: report.Counts.Worst()}, nil
}

func findCohort(f *receiptFlags, args []string) (*cohort.Cohort, error) {
	if len(args) != 1 {
		return nil, verb.Usagef("give one folder, ledger or pattern; put quotes around a pattern")
	}
	opts, err := f.checking()
	if err != nil {
		return nil, err
	}
	return cohort.Find(args[0], opts)
}
