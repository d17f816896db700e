package ledger

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestEachSeesEveryLineInOrder(t *testing.T) {
	useCores(t, 4)
	rows := sealAll(`{"n": 2}`, `{"n": 3, "f": 1e-400}`)
	text := joinLines(`{"n": 1}`, "", " "+rows[0]+"\r", "junk", rows[1], `{"n": 4, "n": 4, "chain": "x"}`, `{"k": 5, "k": 5, "chain": "y"}`) + `{"n`
	want := []string{
		`1 1 prechain "" "" 1 false`,
		fmt.Sprintf(`3 2 intact "" %q 2 true`, statedChain(rows[0])),
		`4 0 broken "unparseable" ""  false`,
		fmt.Sprintf(`5 3 inexact "" %q 3 false`, statedChain(rows[1])),
		`6 4 broken "duplicate key 'n'" "x" 4 true`,
		`7 5 broken "duplicate key 'k'" "y"  false`,
		`8 0 torn "" ""  false`,
	}
	for _, size := range []int{1, 100, len(text)} {
		var kept []*Line
		verifyInChunks(text, size, Options{
			Select: func(row canon.Value) bool { n, ok := row.Get("n").Int(); return ok && n%2 == 0 },
			Each: func(l *Line) error {
				kept = append(kept, new(Line))
				l.CopyTo(kept[len(kept)-1])
				if got, want := l.Value().Raw(), parseJSON(string(l.Text)).Raw(); !slices.Equal(got, want) {
					t.Errorf("line %d has the value %q", l.Number, got)
				}
				return nil
			},
		})
		var got []string
		for _, l := range kept {
			got = append(got, fmt.Sprintf("%d %d %v %q %q %s %v", l.Number, l.Row, l.Status, l.Words, l.Chain, l.Value().Get("n").Raw(), l.Selected))
		}
		if !slices.Equal(got, want) {
			t.Errorf("chunks of %d:\n%swant\n%s", size, joinLines(got...), joinLines(want...))
		}
	}
}

func TestEveryRowIsSelectedByDefault(t *testing.T) {
	var selected []bool
	verifyText("{}\n[]\n", Options{Each: func(l *Line) error { selected = append(selected, l.Selected); return nil }})
	if !slices.Equal(selected, []bool{true, false}) {
		t.Errorf("got %v", selected)
	}
}

func TestErrorFromEachStopsTheCheck(t *testing.T) {
	useCores(t, 4)
	stop, calls := errors.New("stop"), 0
	r := verifyInChunks(joinLines(numbered(200)...), 200, Options{Each: func(*Line) error {
		if calls++; calls == 50 {
			return stop
		}
		return nil
	}})
	if !errors.Is(r.Err, stop) || r.Verdict != verdict.CouldNotLook || calls != 50 {
		t.Errorf("got %v and %v after %d calls", r.Verdict, r.Err, calls)
	}
}

func TestKeep(t *testing.T) {
	rows := numbered(3)
	keep := []int64{4, 1, -1, 2, 0, 9, 2}
	asked := slices.Clone(keep)
	r := verifyInChunks(joinLines("{}", "", "junk", rows[0], rows[1], rows[2]), 1, Options{Keep: keep})
	for row, want := range []string{"", "", statedChain(rows[0]), "", statedChain(rows[2]), ""} {
		if got, ok := r.ChainAt(int64(row)); got != want || ok != (want != "") {
			t.Errorf("row %d: got %q, %v, want %q", row, got, ok, want)
		}
	}
	if !slices.Equal(keep, asked) {
		t.Errorf("Keep was changed to %v", keep)
	}
}

func TestProgressRisesToTheSize(t *testing.T) {
	text := joinLines(numbered(50)...)
	var sizes []int64
	verifyInChunks(text, 300, Options{Progress: func(size int64) { sizes = append(sizes, size) }})
	if len(sizes) < 2 || !slices.IsSorted(sizes) || sizes[len(sizes)-1] != int64(len(text)) {
		t.Errorf("got %v for %d bytes", sizes, len(text))
	}
}

func TestPanicInACallbackReachesTheCaller(t *testing.T) {
	useCores(t, 4)
	text := joinLines(numbered(200)...)
	path := putFile(t, newPath(t), text)
	failAt150 := func(row canon.Value) bool {
		if n, _ := row.Get("n").Int(); n == 150 {
			panic("in a callback")
		}
		return true
	}
	for name, opts := range map[string]Options{
		"Select":   {Select: failAt150},
		"Each":     {Each: func(l *Line) error { failAt150(l.Value()); return nil }},
		"Progress": {Progress: func(int64) { panic("in a callback") }},
	} {
		one := panicOf(func() { verifyInChunks(text, 200, opts) })
		many := panicOf(func() { VerifyAll([]string{path, path}, opts) })
		if one != "in a callback" || many != "in a callback" {
			t.Errorf("%s: recovered %v and %v", name, one, many)
		}
	}
}

func TestVerifyDoesNotAllocateForEachRow(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, saving a hash's state allocates")
	}
	const count = 4000
	text := joinLines(sealAll(slices.Repeat([]string{`{"z": [1.5, "a\nb"], "f": 2.5e-07, "a": {"y": 1, "x": "é"}, "b": 1, "c": 2}`}, count)...)...)
	for _, opts := range []Options{{}, {Each: func(l *Line) error { l.Value(); return nil }}} {
		allocs := testing.AllocsPerRun(2, func() { wantIntact(t, Verify(strings.NewReader(text), "test", opts), count) })
		if allocs > count/10 {
			t.Errorf("%v allocations for %d rows", allocs, count)
		}
	}
}
