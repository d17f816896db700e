// Package sheet holds a ledger's lines for the page to count, search and list.
// They come from a verifying pass. All text that it returns is [quote.Visible].
package sheet

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/when"
)

// The limits of what is listed. The verdict always covers the whole ledger.
const (
	maxLines = 3_000_000
	maxBytes = 750 << 20
)

const (
	undated   = math.MinInt64
	blockSize = 4 << 20
	maxName   = 120
)

// The statuses of a call's first row, which states none.
const (
	started    = "started"
	unfinished = "unfinished"
)

// A Span is the rows From to To, counted from 1. The zero value holds none.
type Span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// A Sheet is the lines of one ledger.
type Sheet struct {
	lines           []line
	tools, statuses names
	leftOut         int64
	search          search
	listed          []int32 // the lines that the last query picked
}

type line struct {
	text         []byte
	words        string
	number, row  int64
	time         int64 // Unix milliseconds, or undated
	tool, status int32
	marks        marks
	// answered marks the first row of a call that has a result, which counts for both.
	answered bool
}

// A Builder makes a Sheet of the lines that it is given.
type Builder struct {
	sheet   Sheet
	report  *ledger.Report
	pinned  []Span
	open    seam.OpenCalls[int]
	block   []byte
	size    int
	maxSize int
}

// NewBuilder takes the report of an earlier pass, which knows the declared breaks.
// If any rows are pinned, the others are marked. The spans are in order.
func NewBuilder(report *ledger.Report, pinned []Span) *Builder {
	b := &Builder{report: report, pinned: pinned, maxSize: maxBytes}
	b.sheet.lines = make([]line, 0, min(report.Rows+report.Breaks+1, maxLines))
	return b
}

// Add is for [ledger.Options.Each].
func (b *Builder) Add(l *ledger.Line) error {
	b.report.Settle(l)
	row, s := l.Value(), &b.sheet
	event := ""
	if seam.IsRow(row) {
		event = row.Get("evt").Text()
	}
	if event == seam.EventCall {
		if begin, ok := b.open.End(row); ok {
			s.lines[begin].answered = true
		}
	}
	isFirstBreak := b.report.FirstBreak != nil && b.report.FirstBreak.Line == l.Number
	if (s.leftOut > 0 || len(s.lines) == maxLines || b.size+len(l.Text) > b.maxSize) && !isFirstBreak {
		s.leftOut++
		return nil
	}

	kept := line{text: b.keep(l.Text), words: l.Words, number: l.Number, row: l.Row, time: undated, marks: marksOf(l)}
	if at, ok := when.Of(row.Get("ts")); ok {
		kept.time = at.UnixMilli()
	}
	if len(b.pinned) > 1 && l.Row > b.pinned[0].To {
		b.pinned = b.pinned[1:]
	}
	if len(b.pinned) > 0 && l.Row > 0 && (l.Row < b.pinned[0].From || l.Row > b.pinned[0].To) {
		kept.marks |= markUnpinned
	}
	status := textOf(row.Get("status"))
	if event == seam.EventBegin {
		b.open.Begin(row, len(s.lines))
		status = started
	} else if event == seam.EventCall && status == seam.StatusUnanswered {
		kept.marks |= markUnfinished
	}
	kept.tool, kept.status = s.tools.id(toolOf(l)), s.statuses.id(status)
	s.lines = append(s.lines, kept)
	return nil
}

// Sheet ends the building.
func (b *Builder) Sheet() *Sheet {
	s := b.sheet
	for _, i := range b.open.Drain() {
		s.lines[i].marks |= markUnfinished
		s.lines[i].status = s.statuses.id(unfinished)
	}
	return &s
}

// keep copies text into a shared block, which spares the collector millions of objects.
func (b *Builder) keep(text []byte) []byte {
	if len(text) > cap(b.block)-len(b.block) {
		b.block = make([]byte, 0, max(len(text), min(blockSize, b.size)))
	}
	b.size += len(text)
	b.block = append(b.block, text...)
	return b.block[len(b.block)-len(text):]
}

// toolOf returns a row's tool or, in brackets, what other kind of row it is.
func toolOf(l *ledger.Line) string {
	row := l.Value()
	if l.Row == 0 {
		return "(not a row)"
	}
	if tool := textOf(row.Get("tool")); tool != "" {
		return tool
	}
	if kind := cmp.Or(row.Get("op").Text(), row.Get("evt").Text()); kind != "" {
		return "(" + kind + ")"
	}
	return ""
}

// textOf returns a string's text, nothing for null, and any other value as JSON.
func textOf(v canon.Value) string {
	switch {
	case v.Unset():
		return ""
	case v.Kind() == canon.String:
		return v.Text()
	}
	return string(v.Raw())
}

// shorten returns the start of text, made visible.
func shorten(text string, most int) string {
	if len(text) <= most {
		return quote.Visible(text)
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[most]); back++ {
		most--
	}
	return quote.Visible(text[:most]) + "…"
}

// names numbers the different values of a key.
type names struct {
	all []string
	ids map[string]int32
}

func (n *names) id(name string) int32 {
	id, ok := n.ids[name]
	if !ok {
		if n.ids == nil {
			n.ids = map[string]int32{}
		}
		id, n.all = int32(len(n.all)), append(n.all, name)
		n.ids[name] = id
	}
	return id
}

func (n *names) shown(id int32) string { return shorten(n.all[id], maxName) }

// isFailure reports whether a status is one of the usual words for a call that went wrong.
func isFailure(status string) bool {
	switch strings.ToLower(status) {
	case seam.StatusError, "failed", "failure", "timeout":
		return true
	}
	return false
}
