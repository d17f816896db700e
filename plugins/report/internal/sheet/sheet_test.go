package sheet

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

func build(text string, maxSize int) *Sheet {
	b := NewBuilder(ledger.Verify(strings.NewReader(text), "", ledger.Options{}), nil)
	b.maxSize = maxSize
	ledger.Verify(strings.NewReader(text), "", ledger.Options{Each: b.Add})
	return b.Sheet()
}

func sheetOf(rows ...string) *Sheet { return build(strings.Join(rows, "\n")+"\n", maxBytes) }

func picked(s *Sheet, f Filter) (lines []int64) {
	for _, row := range s.Page(0, s.Select(f).Lines) {
		lines = append(lines, row.Line)
	}
	return lines
}

func TestSearch(t *testing.T) {
	s := sheetOf(
		`{"tool": "Refund", "amount": 49}`,
		`{"to": "CAF\u00c9 \"Nord\"", "path": "C:\\tmp"}`,
		`{"to": "Ärger", "digest": "0123456789abcdef49abcdef0123456789"}`,
		`not JSON \ at all`,
	)
	for text, want := range map[string][]int64{
		" ": {1, 2, 3, 4}, "49": {1}, "49 REFUND": {1}, "49 nord": nil, "café": {2}, `"nord"`: {2}, `c:\tmp`: {2},
		"äRGER": {3}, "49abcdef01": {3}, "json": {4},
	} {
		if got := picked(s, Filter{Text: text}); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", text, got, want)
		}
	}
}

func FuzzLowering(f *testing.F) {
	f.Add("@AZ[`az{ É\xc1\xda İ")
	f.Fuzz(func(t *testing.T, text string) {
		if got := lowerOthers(appendLowerASCII(nil, []byte(text))); !bytes.Equal(got, bytes.ToLower([]byte(text))) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestChartCountsEveryDatedLine(t *testing.T) {
	for _, times := range [][]string{
		{`"2026-03-01T10:00:00Z"`},
		{`"2026-03-01T10:00:59+02:00"`, `1772359200`, `1772359200123`},
		{`"1969-12-31T23:59:59Z"`, `"0001-01-01"`, `"9999-12-31"`},
	} {
		rows := []string{`{"ts": "soon"}`}
		for _, ts := range times {
			rows = append(rows, fmt.Sprintf(`{"ts": %s, "status": "Error"}`, ts))
		}
		s := sheetOf(rows...)
		c, total := s.Select(Filter{}).Chart, 0
		for i, bar := range c.Bars {
			from := c.Start + int64(i)*c.Step
			if total += bar.Failed; bar.Count != len(picked(s, Filter{From: &from, Before: new(from + c.Step)})) {
				t.Errorf("%v: bar %d is not what its range picks", times, i)
			}
		}
		if total != len(times) || c.Undated != 1 || len(c.Bars) > maxBars {
			t.Errorf("%v: %+v", times, c)
		}
	}
}

func TestTalliesAddUp(t *testing.T) {
	rows := []string{`{"tool": "t7"}`}
	for i := range maxTallies + 5 {
		rows = append(rows, fmt.Sprintf(`{"tool": "t%d"}`, i))
	}
	s := sheetOf(rows...)
	tools := s.Select(Filter{}).Tools
	if tools.Top[0].Name != "t7" || len(tools.Top) != maxTallies || tools.Others != 5 {
		t.Errorf("got %v and %d others", tools.Top[0], tools.Others)
	}
	if got := picked(s, Filter{Tool: &tools.Top[0].ID}); !slices.Equal(got, []int64{1, 9}) {
		t.Errorf("got %v", got)
	}
}

func TestPastTheLimitTheFirstBreakIsStillListed(t *testing.T) {
	begin := `{"evt": "tool_call_begin", "seam": "hook", "rpc_id": 1}`
	s := build(begin+"\n"+`{"evt": "tool_call", "seam": "hook", "rpc_id": 1}`+"\n{}\noops\nmore\n", len(begin)+5)
	selection := s.Select(Filter{})
	if got := picked(s, Filter{}); !slices.Equal(got, []int64{1, 4}) || selection.LeftOut != 3 || s.Position(4) != 1 {
		t.Errorf("listed %v, and left out %d", got, selection.LeftOut)
	}
	if status := s.Page(0, 1)[0].Status; status != started {
		t.Errorf("a call whose result was left out is %s", status)
	}
}

func TestSummaryLeavesOutOnlyWhatHasAColumnOrIsADigest(t *testing.T) {
	s := sheetOf(`{"ts": "2026-03-01", "tool": "pay", "status": 402, "to": "ops", "n": 1.50, "why": null, "args_digest": "sha256:x"}`)
	s.Select(Filter{})
	if row := s.Page(0, 1)[0]; row.Summary != "to: ops  ·  n: 1.50  ·  why: null" || row.Status != "402" || row.Time != "2026-03-01 00:00:00" {
		t.Errorf("got %+v", row)
	}
}

func FuzzTextIsVisible(f *testing.F) {
	f.Add(`{"tool": "\u202e", "status": ["\u0007"], "\u200b": {"a": "\ud800` + "\xff\u2066" + `"}}`)
	f.Add("\x1b[2J" + strings.Repeat("é", maxSummary))
	f.Fuzz(func(t *testing.T, text string) {
		s := sheetOf(text)
		selection := s.Select(Filter{})
		shown := fmt.Sprint(selection)
		for at := range selection.Lines {
			shown += fmt.Sprint(*s.Open(at))
		}
		if strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("%q is shown as %q", text, shown)
		}
	})
}
