package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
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

// dieAfterCut does what a writer does up to the cut of a torn tail, and no more.
func dieAfterCut(t *testing.T, path string) {
	file, err := disk.Lock(path)
	must(t, err)
	defer file.Close()
	end, err := readTail(file, false)
	must(t, err)
	owed := unfinishedRecovery(path, end.prev)
	must(t, owed.cut(file, end.torn))
}

func TestInterruptedRecoveryIsRecordedOnce(t *testing.T) {
	kept, tails := joinLines(numbered(2)...), []string{`{"a": `, `{"op": "torn_ta`}
	path := newPath(t)
	for _, torn := range []string{tails[0], tails[0], tails[1]} {
		dieAfterCut(t, putFile(t, path, kept+torn))
	}
	note := contentOf(t, path+recoverySuffix)
	written, err := NewWriter(path).Guarded(Options{}).Append(func(*Report) ([][]byte, error) { return [][]byte{[]byte("{}")}, nil })
	if err != nil || written[0].Row != 5 {
		t.Fatalf("got %v, %v", written, err)
	}

	putFile(t, path+recoverySuffix, note) // as if it had died before removing that
	appendRow(t, NewWriter(path), "{}")
	wantIntact(t, VerifyFile(path, Options{}), 6)
	for _, torn := range tails {
		if n := strings.Count(contentOf(t, path), hexSum(torn)); n != 1 {
			t.Errorf("%q is recorded %d times", torn, n)
		}
	}
	if _, err := os.Stat(path + recoverySuffix); err == nil {
		t.Error("the note is still there")
	}
}

func TestForeignFileIsNoRecoveryNote(t *testing.T) {
	path := newPath(t)
	putFile(t, path+recoverySuffix, `{"mine": true}`)
	appendRow(t, NewWriter(path), "{}")
	wantIntact(t, VerifyFile(path, Options{}), 1)
	if contentOf(t, path+recoverySuffix) != `{"mine": true}` {
		t.Error("the file was changed")
	}
}
