package distill

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

var newline = []byte{'\n'}

// delimiterOf returns what separates the cells of a text, or 0 if it is no table.
func delimiterOf(text []byte) byte {
	for _, delimiter := range []byte("\t|,") {
		if separates(text, []byte{delimiter}) {
			return delimiter
		}
	}
	return 0
}

func separates(text, delimiter []byte) bool {
	var counts []int
	lines := 0
	for line := range bytes.Lines(text) {
		if skipSpace(line, 0) == len(line) {
			continue
		}
		if count := bytes.Count(line, delimiter); !slices.Contains(counts, count) {
			counts = append(counts, count)
		}
		if lines++; counts[0] == 0 || len(counts) > 2 {
			return false
		}
	}
	return lines >= 3
}

// A table is a text whose rows lie in text[start:end], below its header.
type table struct {
	text         []byte
	start, end   int
	header, rows int // in lines
}

func readTable(text []byte) table {
	t := table{text: text, end: len(bytes.TrimRight(text, "\n")), header: 1}
	t.start = t.down(t.end-len(bytes.TrimLeft(text[:t.end], "\n")), 1)
	if t.start <= t.end {
		below := t.down(t.start, 1)
		rule := text[t.start : below-1]
		if len(rule) > 0 && !bytes.ContainsFunc(rule, func(r rune) bool { return !pytext.IsSpace(r) && r != '|' && r != ':' && r != '-' }) {
			t.start, t.header = below, 2
		}
	}
	if t.start <= t.end {
		t.rows = bytes.Count(text[t.start:t.end], newline) + 1
	}
	return t
}

// down returns the start of a later line, or one past the end.
func (t table) down(at, lines int) int {
	for ; lines > 0; lines-- {
		i := bytes.IndexByte(t.text[at:t.end], '\n')
		if i < 0 {
			return t.end + 1
		}
		at += i + 1
	}
	return at
}

// middle returns where the rows over a cap lie, without the last one's LF.
func (t table) middle(limit int) Range {
	end := t.end
	for range limit / 2 {
		end = bytes.LastIndexByte(t.text[:end], '\n')
	}
	return Range{t.down(t.start, limit-limit/2), end}
}

func (t table) rowCut(limit int) *cut {
	return textCut(Drop{Kind: RowsDropped, Path: "$", Count: t.rows - limit}, t.text, t.middle(limit))
}

func (t table) cutRows(room int) (c cutting, ok bool) {
	for _, limit := range rowCaps {
		if t.rows <= limit {
			continue
		}
		gap, marker := t.middle(limit), fmt.Appendf(nil, rowsMarker, t.rows-limit)
		if head, tail := t.text[:gap[0]], t.text[gap[1]:]; length(head)+len(marker)+length(tail) <= room {
			return cutting{text: slices.Concat(head, marker, tail), cuts: []*cut{t.rowCut(limit)}}, true
		}
	}
	return c, false
}

// cutCells keeps the fewest rows, and shortens their longest cells.
func (t table) cutCells(delimiter byte, room int) (c cutting, ok bool) {
	const shortest = 8
	rows, limit := Range{-1, -1}, rowCaps[len(rowCaps)-1]
	if t.rows > limit {
		rows = t.middle(limit)
	}
	for chars := room; chars >= shortest; chars = chars * 3 / 4 {
		var out []byte
		var gaps []Range
		size := 0
		for at := 0; at < len(t.text) && size <= room; {
			mark, end := len(out), rows[1]
			if at == rows[0] {
				out, gaps = fmt.Appendf(out, rowsMarker, t.rows-limit), append(gaps, rows)
			} else {
				end = t.endOfCell(at, delimiter)
				cell := t.text[at:end]
				if kept := prefix(cell, chars); len(prefix(cell, chars+len(moreChars))) < len(cell) {
					out = fmt.Appendf(append(out, kept...), moreChars, length(cell)-chars)
					gaps = append(gaps, Range{at + len(kept), end})
				} else {
					out = append(out, cell...)
				}
			}
			at = min(end+1, len(t.text))
			out = append(out, t.text[end:at]...)
			size += length(out[mark:])
		}
		if size <= room {
			return cutting{text: out, cuts: []*cut{rangeCut(textPath, t.text, gaps)}}, true
		}
	}
	return c, false
}

// endOfCell returns the offset of the delimiter or LF that ends a cell.
func (t table) endOfCell(at int, delimiter byte) int {
	quotes, open := t.text[at] == '"', false
	for ; at < len(t.text) && t.text[at] != '\n' && (open || t.text[at] != delimiter); at++ {
		if quotes && t.text[at] == '"' {
			open = !open
		}
	}
	return at
}
