package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// numbering returns a row that states the number it expects to get.
func numbering(r *Report) ([][]byte, error) {
	return [][]byte{fmt.Appendf(nil, `{"after": %d}`, r.Rows)}, nil
}

func TestGuardedRace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "l.jsonl")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			var seen int64
			g := NewWriter(path).Guarded(Options{Each: func(*Line) error { seen++; return nil }})
			for range 20 {
				written, err := g.Append(numbering)
				if err != nil || written[0].Row != seen+1 || !strings.HasPrefix(string(written[0].Text), fmt.Sprintf(`{"after": %d,`, seen)) {
					t.Errorf("after %d lines: %+v, %v", seen, written, err)
				}
			}
		})
	}
	writers.Wait()
	if r := VerifyFile(path, Options{}); r.Verdict != verdict.Verified || r.Rows != 160 {
		t.Errorf("got %+v", r)
	}
}

func TestGuardedEndings(t *testing.T) {
	for name, c := range map[string]struct {
		change func(string) string
		row    int64
	}{
		"no last LF":         {strings.TrimSpace, 2},
		"a BOM, no last LF":  {func(s string) string { return "\uFEFF" + strings.TrimSpace(s) }, 2},
		"only a BOM":         {func(string) string { return "\uFEFF" }, 1},
		"CRLF":               {func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, 2},
		"a torn tail":        {func(s string) string { return s + `{"a": "unfin` }, 3},
		"zeros after a row":  {func(s string) string { return strings.TrimSpace(s) + "\x00\x00" }, 3},
		"spaces after an LF": {func(s string) string { return s + "  " }, 2},
	} {
		path := filepath.Join(t.TempDir(), "l.jsonl")
		w := NewWriter(path)
		_, err := w.AppendJSON([]byte(`{}`))
		text, _ := os.ReadFile(path)
		if err = errors.Join(err, os.WriteFile(path, []byte(c.change(string(text))), 0o600)); err != nil {
			t.Fatal(err)
		}
		var last int64
		g := w.Guarded(Options{Each: func(l *Line) error { last = l.Number; return nil }})
		g.Read()
		written, err := g.Append(numbering)
		if err != nil || written[0].Row != c.row {
			t.Fatalf("%s: got %+v, %v", name, written, err)
		}
		var want int64
		whole := VerifyFile(path, Options{Each: func(l *Line) error { want = l.Number; return nil }})
		if r := g.Read(); r.Verdict != verdict.Verified || r.Rows != whole.Rows || r.Head() != written[0].Chain || last != want {
			t.Errorf("%s: got %+v at line %d, want %+v at %d", name, r, last, whole, want)
		}
	}
}

func TestGuardedRefusals(t *testing.T) {
	path := filepath.Join(t.TempDir(), "l.jsonl")
	g := NewWriter(path).Guarded(Options{})
	if r := g.Read(); r.Err != nil || r.Rows != 0 {
		t.Errorf("an absent ledger gave %+v", r)
	}
	refusal := verdict.Refusal("no")
	if _, err := g.Append(func(*Report) ([][]byte, error) { return [][]byte{[]byte(`{}`)}, refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	if _, err := g.Append(numbering); err != nil || g.Read().Rows != 1 {
		t.Fatalf("got %v, %+v", err, g.Read())
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := g.Append(numbering); err == nil {
		t.Error("a row was added to a ledger that had been cut")
	}
}
