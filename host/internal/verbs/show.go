package verbs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/host/internal/view"
)

var showVerb = verb.Verb{
	Name: "show", Family: verb.Record, Summary: "list what happened, verifying as it reads",
	Usage: []string{"LEDGER [--since TIME] [--until TIME] [--where KEY=VALUE]...\n" +
		"                    [--tail N] [--follow] [--json] [--strict]"},
	Help: `Prints a ledger's rows as a table and marks broken lines. The whole ledger is
verified whatever is filtered out, and the exit code is that of "verify". "-"
reads standard input. On a terminal, lines are cut to fit; pipe it to see all.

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
		c.tail = countFlag(flags, "tail", 0, "only the last `N` of the rows that match")
		flags.BoolVarP(&c.follow, "follow", "f", false, "keep printing new rows until interrupted")
		flags.BoolVar(&c.json, "json", false, "print one JSON object for each line")
		c.strict = strictFlag(flags)
		return c.run
	},
}

type showCommand struct {
	filter       view.Filter
	tail         *int64
	follow, json bool
	strict       *bool
}

func (c *showCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) != 1 {
		return verb.Outcome{}, verb.Usagef("give one LEDGER")
	}
	path := args[0]
	info, err := os.Stat(path)
	rereadable := path != stdinPath && (err != nil || info.Mode().IsRegular())
	if c.follow && !rereadable {
		return verb.Outcome{}, verb.Usagef("--follow needs a file")
	}

	printer := view.NewTable(env.Stdout, terminal.Columns(env.Stdout))
	if c.json {
		printer = view.NewJSON(env.Stdout)
	}
	if *c.tail >= 0 {
		printer = view.Tail(printer, *c.tail)
	}
	verify := func() *ledger.Report { return ledger.VerifyFile(path, ledger.Options{Strict: *c.strict}) }
	var ahead *ledger.Report
	var printErr error
	opts := ledger.Options{Strict: *c.strict, Select: c.filter.Select(), Each: func(line *ledger.Line) error {
		// A break may be declared further on, which takes a look ahead to know.
		if line.Status == ledger.Broken && ahead == nil && rereadable {
			ahead = verify()
		}
		if ahead != nil {
			ahead.Settle(line)
		}
		if line.Selected || c.filter.Empty() {
			printErr = printer.Print(line)
		}
		return printErr
	}}

	var report *ledger.Report
	if c.follow {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		err = ledger.Follow(ctx, path, opts, func() error { return printer.Flush(true) })
		stop()
		if report = verify(); errors.Is(err, context.Canceled) || report.Err != nil && !errors.Is(err, ledger.ErrReplaced) {
			err = nil
		}
	} else {
		report, err = verifyPath(env, path, opts), nil
	}
	if err = errors.Join(err, printer.Flush(false)); printErr != nil {
		return verb.Outcome{}, printErr
	}
	if undated := c.filter.Undated(); undated > 0 {
		env.Notef("rows with no readable ts were left out (%d)", undated)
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
	case r.Breaks == 1:
		colour, detail = terminal.Red, r.FirstBreak.String()
	case r.Breaks > 1:
		colour, detail = terminal.Red, fmt.Sprintf("%v, the first of %d breaks", r.FirstBreak, r.Breaks)
	}
	fmt.Fprintf(env.Stderr, "%s: %s\n", terminal.Paint(env.Stderr, colour, r.Verdict.String()), terminal.Escape(detail))
	if r.Verdict == verdict.Broken {
		for _, note := range r.Notes {
			env.Notef("%s", note)
		}
	}
}
