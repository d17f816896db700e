package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/when"
)

// TimelineColumns are the keys of the lines that a Timeline gives.
var TimelineColumns = []string{"time", "server", "tool", "status", "duration"}

// The statuses of a call whose result has not been read.
const (
	unfinished = "UNFINISHED"
	pending    = "pending" // it is shown again once more is known
)

const (
	// maxHeld is how many lines may wait behind a call that has no result yet.
	maxHeld = 100_000
	// patience is how long a followed call may keep later ones waiting.
	patience = time.Second
)

// A Timeline turns the rows of a seam ledger into one line for each call, in
// the order in which the calls began. It must be given every line, picked or
// not; a call is Selected if either of its rows is.
type Timeline struct {
	Filter *Filter
	Next   func(*ledger.Line) error

	held []*event
	open seam.OpenCalls[*event]
	line ledger.Line
}

// An event is a line of the timeline.
type event struct {
	ledger.Line
	time, server, tool string
	open, shown        bool
	ifUnfinished       bool // the filter picks it if it has no result
	started            time.Time
}

// Add takes the next line of the ledger.
func (t *Timeline) Add(l *ledger.Line) error {
	row := l.Value()
	kind := row.Get("evt").Text()
	var e *event
	if kind == seam.EventCall {
		if e, _ = t.open.End(row); e != nil {
			e.open = false
		}
	}
	if e == nil || e.shown {
		e = &event{Line: ledger.Line{Number: l.Number, Row: l.Row, Status: l.Status, Words: l.Words}}
		e.time, e.server, e.tool = row.Get("ts").Text(), row.Get("server").Text(), row.Get("tool").Text()
		t.held = append(t.held, e)
	} else if l.Status != ledger.Intact && e.Status != ledger.Broken {
		e.Status, e.Words = l.Status, fmt.Sprintf("its result on line %d: %s", l.Number, cmp.Or(l.Words, l.Status.String()))
	}
	e.Selected = e.Selected || l.Selected

	switch {
	case l.Row == 0:
		e.Text = slices.Clone(l.Text)
	case seam.IsRow(row) && kind == seam.EventBegin:
		t.begin(e, row)
	default:
		if seam.IsRow(row) && kind != seam.EventCall {
			e.tool = "(" + kind + ")"
		}
		e.Text = e.summary(row)
	}
	return t.release(func(*event) bool { return len(t.held) > maxHeld })
}

func (t *Timeline) begin(e *event, row canon.Value) {
	started, _ := when.Of(row.Get("started_at"))
	e.open, e.started, e.Text = true, started, e.summary(row)
	e.ifUnfinished = t.Filter.matchUnfinished(row)
	t.open.Begin(row, e)
}

// summary returns the row that stands for e in the table.
func (e *event) summary(row canon.Value) []byte {
	text := []byte{'{'}
	add := func(key string, value []byte) {
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = append(append(canon.AppendString(text, key), ':'), value...)
	}
	for i, value := range []string{e.time, e.server, e.tool} {
		if value != "" {
			add(TimelineColumns[i], canon.AppendString(nil, value))
		}
	}
	for key, value := range row.Members() {
		switch key {
		case "ts", "server", "tool":
			if value.Kind() != canon.String {
				add(key, value.Raw())
			}
		case "ms":
			add("duration", canon.AppendString(nil, string(value.Raw())+" ms"))
		default:
			if !seam.IsBookkeeping(key) || !seam.IsRow(row) {
				add(key, value.Raw())
			}
		}
	}
	return append(text, '}')
}

// release passes on held lines up to the first open call that is not overdue.
func (t *Timeline) release(overdue func(*event) bool) error {
	for len(t.held) > 0 && (!t.held[0].open || overdue(t.held[0])) {
		e := t.held[0]
		t.held[0], t.held = nil, t.held[1:]
		if err := t.show(e, pending); err != nil {
			return err
		}
	}
	return nil
}

// show passes e on, with the given status if it is still open.
func (t *Timeline) show(e *event, status string) error {
	e.shown = true
	e.CopyTo(&t.line)
	if e.open {
		separator := ","[:min(len(e.Text)-len("{}"), 1)]
		t.line.Text = fmt.Appendf(t.line.Text[:0], `{"status":%q%s%s`, status, separator, e.Text[1:])
		t.line.Selected = e.Selected || status == unfinished && e.ifUnfinished
	}
	return t.Next(&t.line)
}

// Flush passes on what is held. more says whether lines may follow; if not,
// calls without a result are unfinished.
func (t *Timeline) Flush(more bool) error {
	if more {
		return t.release(func(e *event) bool { return time.Since(e.started).Abs() > patience })
	}
	late := slices.DeleteFunc(t.open.Drain(), func(e *event) bool { return !e.shown })
	slices.SortFunc(late, func(a, b *event) int { return cmp.Compare(a.Number, b.Number) })
	rest := append(t.held, late...)
	t.held = nil
	for _, e := range rest {
		if err := t.show(e, unfinished); err != nil {
			return err
		}
	}
	return nil
}
