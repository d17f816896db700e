package view

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
)

const (
	// The columns are chosen from the first lines, which are held back for it.
	sampleLines = 1000
	sampleBytes = 4 << 20

	maxColumns = 12
	maxCell    = 40 // a wider value goes in DETAILS
	minDetails = 24 // what a terminal keeps for DETAILS
	gap        = 2
	// roomToGrow is the least width of a column of numbers if more lines follow.
	roomToGrow = 7
)

// NewTable returns a Printer of an aligned table. Keys that most rows have get
// a column, and the rest go in the last one as KEY=VALUE. If width is not 0,
// lines are cut to it; otherwise nothing is left out but the chain.
// If keys are given, they are the columns.
func NewTable(w io.Writer, width int, keys ...string) Printer {
	t := &table{out: bufio.NewWriterSize(w, bufferSize), width: width, keys: keys, maxCell: maxCell}
	if len(keys) > 0 {
		t.maxCell *= 3 // these have no other place to go
	}
	return t
}

type table struct {
	out     *bufio.Writer
	width   int
	keys    []string
	maxCell int

	sample     []record
	sampleSize int

	columns []column // LINE, CHECK, and then keys; nil until chosen
	values  []string // of the current record, by column
	cells   []cell
	line    []byte
	details []byte
}

type column struct {
	key   string
	width int
}

const (
	fixedColumns = 2
	lastHeading  = "DETAILS"
)

func (t *table) Print(l *ledger.Line) error {
	if t.columns != nil {
		r := newRecord(l, t.cells)
		t.cells = r.cells
		return t.print(r, false)
	}
	t.sample = append(t.sample, newRecord(l, nil))
	if t.sampleSize += len(l.Text); len(t.sample) < sampleLines && t.sampleSize < sampleBytes {
		return nil
	}
	return t.Flush(true)
}

func (t *table) Flush(more bool) error {
	if len(t.sample) > 0 {
		t.chooseColumns(more)
	}
	for i, r := range t.sample {
		if err := t.print(r, i == 0); err != nil {
			return err
		}
	}
	t.sample = nil
	return t.out.Flush()
}

func (t *table) chooseColumns(more bool) {
	type candidate struct {
		column
		rows int
	}
	number, check := column{"LINE", len("LINE")}, column{"CHECK", len("CHECK")}
	if more {
		number.width, check.width = roomToGrow, len("declared")
	}
	var candidates []*candidate
	byKey := map[string]*candidate{}
	candidateFor := func(key string) *candidate {
		if byKey[key] == nil {
			byKey[key] = &candidate{column: column{key, terminal.Width(heading(key))}}
			candidates = append(candidates, byKey[key])
		}
		return byKey[key]
	}
	for _, key := range append(slices.Clone(t.keys), "ts") {
		candidateFor(key)
	}
	for _, r := range t.sample {
		number.width = max(number.width, len(strconv.FormatInt(r.number, 10)))
		check.width = max(check.width, len(r.check))
		for _, c := range r.cells {
			known := candidateFor(c.key)
			if width := terminal.Width(c.text); width <= t.maxCell && known.width <= t.maxCell {
				known.rows, known.width = known.rows+1, max(known.width, width)
			}
			if more && c.kind == canon.Number {
				known.width = max(known.width, roomToGrow)
			}
		}
	}

	t.columns = []column{number, check}
	for _, c := range candidates {
		if slices.Contains(t.keys, c.key) || len(t.keys) == 0 && t.deserves(c.column, c.rows) {
			t.columns = append(t.columns, c.column)
		}
	}
	t.values = make([]string, len(t.columns))
}

// deserves reports whether a key that so many sampled rows have gets a column.
func (t *table) deserves(c column, rows int) bool {
	used := c.width + gap + minDetails
	for _, other := range t.columns {
		used += other.width + gap
	}
	common := 2*rows > len(t.sample) || c.key == "ts" && rows > 0
	taken := slices.Contains([]string{t.columns[0].key, t.columns[1].key, lastHeading}, heading(c.key))
	return common && !taken && (t.width == 0 || used <= t.width) && len(t.columns) < maxColumns
}

func heading(key string) string { return strings.ToUpper(key) }

// print prints a record, after the header if that is due. It is due again when
// a value that the sample did not foresee widens its column.
func (t *table) print(r record, header bool) error {
	clear(t.values)
	t.values[0], t.values[1] = strconv.FormatInt(r.number, 10), r.check
	t.details = append(t.details[:0], r.remark...)
	for _, c := range r.cells {
		i := fixedColumns + slices.IndexFunc(t.columns[fixedColumns:], func(col column) bool { return col.key == c.key })
		if i >= fixedColumns && t.values[i] == "" {
			if t.values[i] = c.text; c.text == "" {
				t.values[i] = `""`
			}
			if len(c.text) <= t.maxCell || terminal.Width(c.text) <= t.maxCell {
				continue
			}
			t.values[i] = terminal.Cut(c.text, t.columns[i].width)
		}
		if len(t.details) > 0 {
			t.details = append(t.details, ' ')
		}
		t.details = c.appendPair(t.details)
	}
	for i, value := range t.values {
		if col := &t.columns[i]; len(value) > col.width && terminal.Width(value) > col.width {
			col.width, header = terminal.Width(value), true
		}
	}
	if header {
		headings := make([]string, len(t.columns))
		for i, col := range t.columns {
			headings[i] = heading(col.key)
		}
		if err := t.writeLine(headings, []byte(lastHeading)); err != nil {
			return err
		}
	}
	return t.writeLine(t.values, t.details)
}

func (t *table) writeLine(values []string, details []byte) error {
	line := t.line[:0]
	for i, value := range values {
		line = append(line, value...)
		for range t.columns[i].width + gap - terminal.Width(value) {
			line = append(line, ' ')
		}
	}
	line = bytes.TrimRight(append(line, details...), " ")
	if t.width > 0 {
		line = append(line[:0], terminal.Cut(string(line), t.width)...)
	}
	t.line = append(line, '\n')
	_, err := t.out.Write(t.line)
	return err
}
