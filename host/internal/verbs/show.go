package verbs

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/host/internal/view"
)

var showVerb = verb.Verb{
	Name: "show", Family: verb.Record, Summary: "list what happened, verifying as it reads",
	Usage: []string{"LEDGER [--since TIME] [--until TIME] [--where KEY=VALUE]...\n" +
		"                    [--args JSON] [--tail N] [--follow] [--json] [--rows] [--strict]"},
	Help: `Prints a ledger's rows as a table and marks broken lines. The whole ledger is
verified whatever is filtered out, and the exit code is that of "verify". "-"
reads standard input. On a terminal, lines are cut to fit; pipe it to see all.
The ledger of a proxy or a hook is a timeline, with one line for each call.

TIME is 2026-03-01, 2026-03-01T10:00 or 2026-03-01T10:00:00, in UTC unless it
names an offset, or an age such as 90m, 2h or 7d. Both ends are included.`,
	Examples: []string{
		"arcaeon show agent.jsonl --since 2h --where tool=refund",
		"arcaeon show agent.jsonl --where args.dry_run=false --json",
		"arcaeon show agent.jsonl --tail 20 --follow",
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		c, now := new(showCommand), time.Now()
		flags.Func("since", "only rows whose ts is `TIME` or later", func(s string) error { return c.filter.Since(s, now) })
		flags.Func("until", "only rows whose ts is `TIME` or earlier", func(s string) error { return c.filter.Until(s, now) })
		flags.Func("where", "only rows with `KEY=VALUE`; dots reach into objects and arrays; may repeat", c.filter.Where)
		flags.Func("args", "only calls whose arguments were this `JSON`, found by its digest", c.filter.Args)
		c.tail = countFlag(flags, "tail", 0, "only the last `N` of the rows that match")
		flags.BoolVarP(&c.follow, "follow", "f", false, "keep printing new rows until interrupted")
		flags.BoolVar(&c.json, "json", false, "print one JSON object for each line")
		flags.BoolVar(&c.rows, "rows", false, "list a proxy's or hook's ledger row by row, not as a timeline")
		c.strict = strictFlag(flags)
		return c.run
	},
}

type showCommand struct {
	filter             view.Filter
	tail               *int64
	follow, json, rows bool
	strict             *bool
}

func (c *showCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) != 1 {
		return verb.Outcome{}, verb.Usagef("give one LEDGER")
	}
	l := &listing{path: args[0], strict: *c.strict, filter: &c.filter}
	info, err := os.Stat(l.path)
	l.isFile = l.path != stdinPath && (err != nil || info.Mode().IsRegular())
	if c.follow && !l.isFile {
		return verb.Outcome{}, verb.Usagef("--follow needs a file")
	}
	l.timed = !c.json && !c.rows
	l.newPrinter = func(columns ...string) view.Printer {
		printer := view.NewTable(env.Stdout, terminal.Columns(env.Stdout), columns...)
		if c.json {
			printer = view.NewJSON(env.Stdout)
		}
		if *c.tail >= 0 {
			printer = view.Tail(printer, *c.tail)
		}
		return printer
	}

	list := l.once
	if c.follow {
		list = l.follow
	}
	report, err := list(env)
	if report == nil {
		return verb.Outcome{}, err
	}
	if err == nil || report.Verdict == verdict.Broken {
		printVerdict(env, report)
	}
	return outcomeOf(report), err
}

// printVerdict sums up a report on stderr, for a person.
func printVerdict(env *verb.Env, r *ledger.Report) {
	colour, detail := terminal.Green, "every row links; only a pin can show that none was cut from the end"
	switch {
	case r.Gap != nil:
		colour, detail = terminal.Yellow, r.AsError().Error()
	case r.Breaks > 0:
		colour, detail = terminal.Red, firstBreak(r)
	}
	fmt.Fprintf(env.Stderr, "%s: %s\n", terminal.Paint(env.Stderr, colour, r.Verdict.String()), quote.Visible(detail))
	if r.Verdict == verdict.Broken {
		for _, note := range r.Notes {
			env.Notef("%s", note)
		}
	}
}
