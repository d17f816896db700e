//go:build interop && linux

package interop

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// A kill leaves the page cache intact, so no fault shows a missing sync. The
// order of the calls does.

// wantSyncBetween checks that path was synced after one call and before another.
func (tr trace) wantSyncBetween(t *testing.T, path string, after, before call) {
	t.Helper()
	if !slices.ContainsFunc(tr.calls("fsync", path), func(c call) bool { return after.ended < c.began && c.ended < before.began }) {
		t.Errorf("%s is not synced between %v and %v:\n%v", path, after.step, before.step, tr)
	}
}

func (tr trace) nth(t *testing.T, name, path string, nth int) call {
	t.Helper()
	calls := tr.calls(name, path)
	if len(calls) < nth {
		t.Fatalf("there is no %v:\n%v", step{name, path, nth}, tr)
	}
	return calls[nth-1]
}

var creates = regexp.MustCompile(`O_CREAT|O_TMPFILE`)

// wantNamesSynced checks that each file or folder that was made on the way to
// path has a durable name by the time of a call.
func (tr trace) wantNamesSynced(t *testing.T, path string, before call) {
	t.Helper()
	opened := tr.calls("openat", path).where(func(c call) bool { return creates.MatchString(c.text) })
	tr.wantSyncBetween(t, filepath.Dir(path), opened.nth(t, "openat", path, 1), before)
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		tr.wantSyncBetween(t, filepath.Dir(dir), tr.nth(t, "mkdirat", dir, 1), before)
	}
}

func TestChainIsPrintedAfterTheSync(t *testing.T) {
	t.Parallel()
	for _, s := range appends {
		t.Run(s.name, func(t *testing.T) {
			r, tr := s.stage(t).strace(t)
			r.succeeded(t)
			for n := 1; n <= max(len(s.rows), 1); n++ {
				tr.wantSyncBetween(t, s.ledger, tr.nth(t, "write", s.ledger, n), tr.nth(t, "write", stdout, n))
			}
			if s.prepare == nil {
				tr.wantNamesSynced(t, s.ledger, tr.nth(t, "write", stdout, 1))
			}
			if s.torn != "" {
				saved, cut := savedAs(s.ledger, s.torn), tr.nth(t, "ftruncate", s.ledger, 1)
				tr.wantSyncBetween(t, saved, tr.nth(t, "write", saved, 1), cut)
				tr.wantNamesSynced(t, saved, cut)
				tr.wantSyncBetween(t, s.ledger, cut, tr.nth(t, "write", s.ledger, 1))
			}
		})
	}
}

func TestPinSyncsTheLedgerFirst(t *testing.T) {
	t.Parallel()
	for _, s := range pins {
		t.Run(s.name, func(t *testing.T) {
			st := s.stage(t)
			r, tr := st.strace(t)
			r.succeeded(t)
			file := pinsOf(s.ledger)
			written, printed := tr.nth(t, "write", file, 1), tr.nth(t, "write", stdout, 1)
			// A sync from before the length was noted might not cover all that is pinned.
			tr.wantSyncBetween(t, s.ledger, tr.nth(t, "fstat", s.ledger, 1), written)
			tr.wantSyncBetween(t, file, written, printed)
			if st.pinsBefore == 0 {
				tr.wantNamesSynced(t, file, printed)
			}
		})
	}
}

func TestVerifyOnlyReads(t *testing.T) {
	t.Parallel()
	reads := []string{"readlinkat", "newfstatat", "fstat", "openat", "flock", "read", "pread64", "getdents64", "close"}
	writable := regexp.MustCompile(`O_WRONLY|O_RDWR|O_TRUNC|` + creates.String())
	st := scenario{ledger: "ledger.jsonl", prepare: pinOnce}.stage(t)
	check := func(t *testing.T) {
		for _, args := range [][]string{{st.path}, {st.path, "--witness", pinsOf(st.path)}, {st.dir}} {
			r, tr := strace(t, st.dir, nil, append([]string{"verify"}, args...), nil)
			r.succeeded(t)
			for _, c := range tr {
				if c.path != stdout && (!slices.Contains(reads, c.name) || writable.MatchString(c.text)) {
					t.Errorf("verify %v calls %s(%s", args, c.name, c.text)
				}
			}
		}
	}
	t.Run("with lock files", check)
	must(t, os.Remove(st.path+".lock"))
	must(t, os.Remove(pinsOf(st.path)+".lock"))
	t.Run("without lock files", check)
}
