//go:build unix

package ledger

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

var oneHeldRow = [][]byte{[]byte(`{"by": "held"}`)}

func expectIntact(t *testing.T, path string, rows int64) {
	t.Helper()
	if r := VerifyFile(path, Options{Strict: true}); r.Verdict.ExitCode() != 0 || r.Rows != rows {
		t.Errorf("%s: %v with %d rows, want %d", filepath.Base(path), r.Verdict, r.Rows, rows)
	}
}

func TestAHeldWriterNoticesWhatHappensBetweenRows(t *testing.T) {
	for name, c := range map[string]struct {
		change func(path string) error
		rows   int64
	}{
		"nothing":        {func(string) error { return nil }, 6},
		"another writer": {func(path string) error { _, err := NewWriter(path).AppendAll(oneHeldRow); return err }, 7},
		"renamed":        {func(path string) error { return os.Rename(path, path+".1") }, 3},
		"deleted":        {os.Remove, 3},
		"emptied":        {func(path string) error { return os.Truncate(path, 0) }, 3},
		"lock deleted":   {func(path string) error { return os.Remove(path + ".lock") }, 6},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "l.jsonl")
			h := NewWriter(path).Hold()
			for _, err := range []error{
				h.Append(oneHeldRow), h.Append(oneHeldRow), h.Post(oneHeldRow), c.change(path), h.Post(oneHeldRow), h.Append(oneHeldRow), h.Post(oneHeldRow), h.Close(),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
			if expectIntact(t, path, c.rows); name == "renamed" {
				expectIntact(t, path+".1", 3)
			}
			if _, err := os.Stat(path + ".lock"); err != nil {
				t.Error("rows were written under a lock that nobody else can take:", err)
			}
		})
	}
}

func TestHeldWritersShareALedger(t *testing.T) {
	path := filepath.Join(t.TempDir(), "l.jsonl")
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			h := NewWriter(path).Hold()
			defer h.Close()
			for range 300 {
				if err := h.Post(oneHeldRow); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	expectIntact(t, path, 1200)
}

func TestAHeldWriterKeepsNoLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "l.jsonl")
	h := NewWriter(path).Hold()
	defer h.Close()
	for range 3 {
		if err := h.Append(oneHeldRow); err != nil {
			t.Fatal(err)
		}
		unlock, err := disk.LockOnly(path)
		if err != nil {
			t.Fatal(err)
		}
		unlock()
	}
}
