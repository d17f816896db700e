package verbs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/host/internal/view"
)

// A listing passes a ledger's lines through a filter to a printer.
type listing struct {
	path           string
	strict, isFile bool
	filter         *view.Filter
	timed          bool // a seam ledger is to be a timeline
	newPrinter     func(columns ...string) view.Printer

	printer  view.Printer // chosen by the first line
	timeline *view.Timeline
	flushed  bool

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
	if l.printer == nil {
		if !l.timed && l.filter.WantsUnfinished() && seam.IsRow(line.Value()) {
			return errNoTimeline
		}
		l.start(line)
	}
	if l.timeline != nil {
		return l.timeline.Add(line)
	}
	return l.pick(line)
}

var errNoTimeline = verb.Usagef("no row has the status unfinished; only the timeline shows that, so drop --json and --rows")

func (l *listing) start(first *ledger.Line) {
	if l.timed && seam.IsRow(first.Value()) {
		l.printer, l.timeline = l.newPrinter(view.TimelineColumns...), &view.Timeline{Filter: l.filter, Next: l.pick}
	} else {
		l.printer = l.newPrinter()
	}
	if l.flushed { // the ledger was empty, so --tail has nothing to skip
		_ = l.printer.Flush(true)
	}
}

func (l *listing) flush(more bool) error {
	if l.flushed = true; l.printer == nil {
		return nil
	}
	if l.timeline != nil {
		if err := l.timeline.Flush(more); err != nil {
			return err
		}
	}
	return l.printer.Flush(more)
}

func (l *listing) pick(line *ledger.Line) error {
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
	if err := l.flush(false); err != nil {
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
	if errors.Is(report.Err, errNoTimeline) {
		return nil, report.Err
	}
	if err := l.finish(env); err != nil {
		return nil, err
	}
	return report, nil
}

var errPanicked = errors.New("the listing panicked")

// follow lists until a signal, and then verifies the file afresh: lines that
// were listed may have been changed since.
func (l *listing) follow(env *verb.Env) (*ledger.Report, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- errPanicked
			}
		}()
		err := ledger.Follow(ctx, l.path, l.options(), func() error { return l.flush(true) })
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
	if errors.Is(err, errPanicked) {
		panic(err) // again, where the host can catch it
	}
	report := l.verify()
	if errors.Is(err, context.Canceled) || report.Err != nil && !errors.Is(err, ledger.ErrReplaced) {
		err = nil // the report says it better
	}
	return report, err
}
