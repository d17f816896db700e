package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestNoCrashBreaksALedger(t *testing.T) {
	text := joinLines(sealAll(`{"é": [true, -1.5e-07, "\u0001"]}`, `{"a": {}}`)...)
	path := newPath(t)
	for size := range len(text) + 1 {
		for _, zeros := range []string{"", "\x00\x00\x00"} {
			left := text[:size] + zeros
			rows := strings.Count(text[:min(size+1, len(text))], "\n")
			before := VerifyFile(putFile(t, path, left), Options{})
			if before.Verdict == verdict.Broken || before.Rows != int64(rows) {
				t.Fatalf("%q: got %v", left, outcomeOf(before))
			}
			if before.Scope == "bounded_torn_tail" {
				rows++ // the record of the recovery
			}
			appendRow(t, NewWriter(path), "{}")
			if after := VerifyFile(path, Options{Strict: true}); after.Verdict != verdict.Verified || after.Rows != int64(rows+1) {
				t.Fatalf("%q and one more row: got %v", left, outcomeOf(after))
			}
		}
	}
}

func TestTornTailIsSavedAndRecorded(t *testing.T) {
	row := numbered(1)[0]
	for _, c := range []struct{ kept, torn string }{
		{row + "\n", `{"a": "b`},
		{row + "\n", " {\"a\x00\x00"},
		{row + "\n", "\x00{\"a"},
		{row, "\x00\x00"},
		{"", "{"},
		{"\ufeff", "{"},
	} {
		path := putFile(t, newPath(t), c.kept+c.torn)
		saved := path + ".torn-" + hexSum(c.torn)[:12]
		var warnings []string
		w := NewWriter(path)
		w.Warn = func(message string) { warnings = append(warnings, message) }
		chain := appendRow(t, w, "{}")

		added, ok := strings.CutPrefix(contentOf(t, path), c.kept)
		record := fmt.Sprintf(`{"op": "torn_tail_recovered", "bytes": %d, "sha256": %q, "saved_as": %q, "ts": "`, len(c.torn), hexSum(c.torn), filepath.Base(saved))
		if !ok || !strings.HasPrefix(strings.TrimPrefix(added, "\n"), record) || contentOf(t, saved) != c.torn {
			t.Errorf("%q: added %q, saved %q", c.torn, added, contentOf(t, saved))
		}
		if len(warnings) != 1 || !strings.Contains(warnings[0], saved) {
			t.Errorf("%q: warned %q", c.torn, warnings)
		}
		if r := VerifyFile(path, Options{}); r.Verdict != verdict.Verified || r.Head() != chain {
			t.Errorf("%q: got %v", c.torn, outcomeOf(r))
		}
	}
}

func TestTornTailStaysIfItCannotBeSaved(t *testing.T) {
	path := putFile(t, newPath(t), "{")
	inTheWay := path + ".torn-" + hexSum("{")[:12]
	putFile(t, filepath.Join(inTheWay, "file"), "")
	w := NewWriter(path)
	if _, err := w.AppendJSON([]byte("{}")); err == nil || contentOf(t, path) != "{" {
		t.Fatalf("got %v, and the file is %q", err, contentOf(t, path))
	}
	must(t, os.RemoveAll(inTheWay))
	appendRow(t, w, "{}")
	wantIntact(t, VerifyFile(path, Options{}), 2)
}
