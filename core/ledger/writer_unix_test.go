//go:build linux || darwin

package ledger

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestFailedWriteIsUndone(t *testing.T) {
	// The limit holds for the whole process, so it has to be far above the size
	// of any other file. The ledger starts with a hole that long.
	const hole = 64 << 20
	for _, torn := range []string{"", `{"a`} {
		path, tail := newPath(t), "\n"+joinLines(numbered(1)...)+torn
		file, err := os.Create(path)
		must(t, err)
		defer file.Close()
		_, err = file.WriteAt([]byte(tail), hole)
		must(t, err)
		end := func() string {
			buffer := make([]byte, 4096)
			n, _ := file.ReadAt(buffer, hole)
			return string(buffer[:n])
		}

		var usual syscall.Rlimit
		must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(hole + len(tail) + 10), Max: usual.Max}))
		w := NewWriter(path)
		_, err = w.AppendJSON([]byte("{}"))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if !errors.Is(err, syscall.EFBIG) || end() != tail {
			t.Fatalf("got %v, and the file ends %q", err, end())
		}

		appendRow(t, w, "{}")
		if r := verifyText(end(), Options{}); r.Verdict != verdict.Verified || strings.Contains(end(), "torn_tail_recovered") != (torn != "") {
			t.Errorf("the next append left %q", end())
		}
	}
}

func TestNamedPipes(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "pipe.jsonl"
	must(t, syscall.Mkfifo(path, 0o600))
	if _, err := NewWriter(path).AppendJSON([]byte("{}")); !errors.Is(err, ErrNotRegular) {
		t.Errorf("appending: got %v", err)
	}
	if r := VerifyFile(path, Options{Durable: true}); !errors.Is(r.Err, ErrNotRegular) {
		t.Errorf("attesting: got %v", r.Err)
	}
	if s := VerifyAll([]string{"."}, Options{}); s.CouldNotLook != 1 {
		t.Errorf("in a folder: got %+v", s)
	}
	fed := make(chan error, 1)
	go func() { fed <- os.WriteFile(path, []byte(joinLines(numbered(2)...)), 0o600) }()
	wantIntact(t, VerifyFile(path, Options{}), 2)
	must(t, <-fed)
}
