package verbs

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptArchive = receiptCommand{
	name:  "archive",
	usage: []string{"FOLDER|PATTERN|LEDGER --out ZIP"},
	help: `"archive" packs a cohort's receipts, their report and their whole ledgers, which
may be in use. It writes the ZIP whatever the verdicts, and exits by them.`,
	shared: checkingFlags + " out force",
	setup: func(_ *pflag.FlagSet, f *receiptFlags) verb.Run {
		return func(env *verb.Env, args []string) (verb.Outcome, error) { return archiveCohort(env, f, args) }
	},
}

func archiveCohort(env *verb.Env, f *receiptFlags, args []string) (verb.Outcome, error) {
	if *f.out == "" || *f.out == stdinPath {
		return verb.Outcome{}, verb.Usagef("name the archive's file with --out ZIP")
	}
	c, err := findCohort(f, args)
	if err != nil {
		return verb.Outcome{}, err
	}
	a, err := c.Archive(*f.out, *f.force)
	if err != nil {
		return verb.Outcome{}, err
	}
	fmt.Fprintf(env.Stdout, "%s; %d files in %s\narchive written: %s\n",
		a.Report.Counts.Summary("receipt"), a.Files, quote.Visible(filepath.Base(*f.out)), quote.Visible(*f.out))
	for _, note := range a.Notes {
		env.Notef("%s", note)
	}
	if len(a.Ledgers) > 0 {
		env.Notef("the archive discloses every row of %s, not only this cohort's", strings.Join(a.Ledgers, ", "))
	}
	return verb.Outcome{Verdict: a.Report.Counts.Worst()}, nil
}
