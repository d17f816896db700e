package sheet

import (
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

const (
	maxSummary = 240
	// maxOpened is about what a browser lays out in a second.
	maxOpened = 1 << 20
	// maxFields is as many keys as are listed. The line itself has them all.
	maxFields = 1000
)

// A Row is a line of the table.
type Row struct {
	Line    int64  `json:"line"`
	Time    string `json:"time"` // in UTC; empty if the row states none that can be read
	Tool    string `json:"tool"`
	Status  string `json:"status"`
	Failed  bool   `json:"failed"`
	Summary string `json:"summary"`
	Marks   []Mark `json:"marks"`
	Words   string `json:"words"` // the fault, or the reason that was declared
}

// An Opened is a line in full.
type Opened struct {
	Row
	Number int64   `json:"number"` // among the rows; 0 for a line that is none
	Fields []Field `json:"fields"`
	Text   string  `json:"text"`
	// Size is that of the line if it is too long to show, and Text is its start.
	Size int `json:"size,omitempty"`
}

// A Field is a key of a row, and its value.
type Field struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Page returns up to count of the selected lines, from position start on.
func (s *Sheet) Page(start, count int) []Row {
	rows := []Row{}
	var doc canon.Doc
	for at := max(start, 0); at < len(s.listed) && len(rows) < count; at++ {
		rows = append(rows, s.row(&s.lines[s.listed[at]], &doc))
	}
	return rows
}

// row leaves the line parsed in doc, if it is a row.
func (s *Sheet) row(l *line, doc *canon.Doc) Row {
	r := Row{
		Line: l.number, Tool: s.tools.shown(l.tool), Status: s.statuses.shown(l.status), Failed: isFailure(s.statuses.all[l.status]),
		Marks: l.marks.list(), Words: shorten(l.words, maxSummary),
	}
	if l.time != undated {
		r.Time = time.UnixMilli(l.time).UTC().Format(time.DateTime)
	}
	if l.row > 0 && doc.Parse(l.text) == nil {
		r.Summary = shorten(summary(doc.Root(), l.time != undated), maxSummary)
	} else {
		r.Summary = shorten(string(l.text[:min(len(l.text), maxSummary+1)]), maxSummary)
	}
	return r
}

// summary gives the keys that have no column, and that a person can read.
func summary(row canon.Value, dated bool) string {
	var parts []string
	size, isSeam := 0, seam.IsRow(row)
	for key, value := range row.Members() {
		text := textOf(value)
		switch {
		case size > maxSummary:
			return strings.Join(parts, "  ·  ")
		case key == "chain", key == "tool", key == "status", key == "ts" && dated, isDigest(key, text), isSeam && seam.IsBookkeeping(key):
			continue
		case value.Unset():
			text = "null"
		}
		parts, size = append(parts, key+": "+text[:min(len(text), maxSummary+1)]), size+len(key)+len(text)
	}
	return strings.Join(parts, "  ·  ")
}

func isDigest(key, text string) bool {
	return strings.HasSuffix(key, "_digest") && strings.HasPrefix(text, "sha256:")
}

// Open returns the selected line at a position, or nil if there is none.
func (s *Sheet) Open(position int) *Opened {
	if position < 0 || position >= len(s.listed) {
		return nil
	}
	var doc canon.Doc
	l := &s.lines[s.listed[position]]
	o := &Opened{Row: s.row(l, &doc), Number: l.row, Fields: []Field{}, Text: shorten(string(l.text[:min(len(l.text), maxOpened+1)]), maxOpened)}
	o.Words = shorten(l.words, maxOpened)
	if len(l.text) > maxOpened {
		o.Size = len(l.text)
		return o
	}
	if l.row == 0 {
		return o
	}
	for key, value := range doc.Root().Members() {
		if len(o.Fields) == maxFields {
			o.Fields = append(o.Fields, Field{"…", "The other keys are in the line below."})
			break
		}
		o.Fields = append(o.Fields, Field{quote.Visible(key), visibleLines(spell(value))})
	}
	return o
}

// spell lays out an object or array, unless that would respell a number, hide a
// repeated key, or mostly be indentation.
func spell(v canon.Value) string {
	switch {
	case v.Kind() == canon.String:
		return v.Text()
	case v.Flaws() == 0 && (v.Kind() == canon.Object || v.Kind() == canon.Array) && len(v.Raw()) < maxOpened/16:
		if text := (canon.Form{KeepOrder: true, Indent: 2}).Append(nil, v); len(text) < 8*len(v.Raw()) {
			return string(text)
		}
	}
	return string(v.Raw())
}

func visibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, l := range lines {
		lines[i] = quote.Visible(l)
	}
	return strings.Join(lines, "\n")
}
