package desk

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/report/internal/sheet"
)

// A cover is the rows that pins fix.
type cover struct {
	spans    []sheet.Span // in order, and apart
	furthest pin.Pin
}

// covered goes by every pin, in any order. Each reaches back along the chain,
// and so no further than a break, be it declared.
func covered(r *pin.Report, set *pinSet) (c cover) {
	if r.Verdict == verdict.Broken || !r.TruncationChecked {
		return c
	}
	declared := slices.SortedFunc(slices.Values(r.Declared), func(a, b ledger.Declaration) int { return cmp.Compare(a.Row, b.Row) })
	for _, p := range slices.SortedStableFunc(slices.Values(set.pins), func(a, b pin.Pin) int { return cmp.Compare(a.Rows, b.Rows) }) {
		span := sheet.Span{From: r.Prechain + 1, To: p.Rows}
		if n := sort.Search(len(declared), func(i int) bool { return declared[i].Row > p.Rows }); n > 0 {
			span.From = max(span.From, declared[n-1].Row+1)
		}
		if chain, ok := r.ChainAt(p.Rows); !ok || chain != p.Chain || span.From > span.To {
			continue
		}
		if last := len(c.spans) - 1; last >= 0 && c.spans[last].From == span.From {
			c.spans = c.spans[:last]
		}
		c.spans, c.furthest = append(c.spans, span), p
	}
	return c
}

// gaps returns the others of so many rows.
func (c cover) gaps(rows int64) (gaps []sheet.Span) {
	from := int64(1)
	for _, span := range append(slices.Clip(c.spans), sheet.Span{From: rows + 1}) {
		if from < span.From {
			gaps = append(gaps, sheet.Span{From: from, To: span.From - 1})
		}
		from = span.To + 1
	}
	return gaps
}

// nameRows names the first few spans. The table marks them all.
func nameRows(spans []sheet.Span) string {
	const most = 3
	var parts []string
	var others int64
	for i, span := range spans {
		switch {
		case i >= most:
			others += span.To - span.From + 1
		case span.From == span.To:
			parts = append(parts, "row "+number(span.From))
		default:
			parts = append(parts, "rows "+number(span.From)+" to "+number(span.To))
		}
	}
	if others > 0 {
		parts = append(parts, count(others, "later row"))
	}
	return strings.Join(parts, " and ")
}
