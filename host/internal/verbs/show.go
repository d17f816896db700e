package verbs

import (
	"cmp"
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
	l := &listing{path: args[0], strict: *c.strict, filter: &c.filter}
	info, err := os.Stat(l.path)
	l.isFile = l.path != stdinPath && (err != nil || info.Mode().IsRegular())
	if c.follow && !l.isFile {
		return verb.Outcome{}, verb.Usagef("--follow needs a file")
	}
	if l.printer = view.NewTable(env.Stdout, terminal.Columns(env.Stdout)); c.json {
		l.printer = view.NewJSON(env.Stdout)
	}
	if *c.tail >= 0 {
		l.printer = view.Tail(l.printer, *c.tail)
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

// A listing passes a ledger's lines through a filter to a printer.
type listing struct {
	path           string
	strict, isFile bool
	filter         *view.Filter
	printer        view.Printer

	ahead                 *ledger.Report
	matched, brokenUnseen int64
}

func (l *listing) verify() *ledger.Report {
	return ledger.VerifyFile(l.path, ledger.Options{Strict: l.strict})
}

func (l *listing) options() ledger.Options {
	return ledger.Options{Strict: l.strict, Select: l.filter.Select(), Each: l.visit}
}

func (l *listing) visit(line *ledger.Line) error {
	// A break may be declared further on, which takes a look ahead to know.
	if line.Status == ledger.Broken && l.ahead == nil && l.isFile {
		l.ahead = l.verify()
	}
	if l.ahead != nil {
		l.ahead.Settle(line)
	}
	if line.Selected || l.filter.Empty() {
		l.matched++
		return l.printer.Print(line)
	}
	if line.Status == ledger.Broken {
		l.brokenUnseen++
	}
	return nil
}

// finish prints what was held back, and says what the filter hid.
func (l *listing) finish(env *verb.Env) error {
	if err := l.printer.Flush(false); err != nil {
		return err
	}
	if l.matched == 0 && !l.filter.Empty() {
		env.Notef("no row matches")
	}
	if undated := l.filter.Undated(); undated > 0 {
		env.Notef("rows with no readable ts were left out (%d)", undated)
	}
	if l.brokenUnseen > 0 {
		env.Notef("broken lines that do not match were left out (%d); an edit may be why they do not", l.brokenUnseen)
	}
	return nil
}

func (l *listing) once(env *verb.Env) (*ledger.Report, error) {
	report := verifyPath(env, l.path, l.options())
	if err := l.finish(env); err != nil {
		return nil, err
	}
	return report, nil
}

// follow lists until a signal, and then verifies the file afresh: lines that
// were listed may have been changed since.
func (l *listing) follow(env *verb.Env) (*ledger.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done := make(chan error, 1)
	go func() {
		err := ledger.Follow(ctx, l.path, l.options(), func() error { return l.printer.Flush(true) })
		done <- cmp.Or(l.finish(env), err)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		stop()
		select {
		case err = <-done:
		case <-time.After(time.Second): // stdout is blocked, or far behind
		}
	}
	report := l.verify()
	if errors.Is(err, context.Canceled) || report.Err != nil && !errors.Is(err, ledger.ErrReplaced) {
		err = nil // the report says it better
	}
	return report, err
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
