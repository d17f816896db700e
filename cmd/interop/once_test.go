//go:build interop && linux

package interop

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// An errand is a guarded command that leaves a line in a file each time it runs.
type errand struct{ dir, ledger, index, effects string }

func newErrand(t *testing.T) errand {
	t.Helper()
	outer := tempDir(t)
	dir := filepath.Join(outer, "stage")
	must(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, "ops.jsonl")
	return errand{dir, path, path + ".idx.sqlite3", filepath.Join(outer, "effects")}
}

func (e errand) args(key string, flags ...string) []string {
	return slices.Concat([]string{"once", "run", e.ledger, key}, flags, []string{"--", "sh", "-c", `echo "$1" >> "$0"`, e.effects, key})
}

func (e errand) runs(t *testing.T, key string) int {
	t.Helper()
	return strings.Count(read(t, e.effects), key+"\n")
}

func wantSays(t *testing.T, r result, code int, text string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.stdout+r.stderr, text) {
		t.Fatalf("want exit %d and %q, got %v", code, text, r)
	}
}

// TestOnceKilledAtEveryChange kills a run before each call that changes a file.
// Between two of those, a kill leaves the same files.
func TestOnceKilledAtEveryChange(t *testing.T) {
	t.Parallel()
	changes := []string{"openat", "write", "pwrite64", "fsync", "ftruncate", "unlink", "unlinkat", "linkat", "renameat", "flock"}
	first := newErrand(t)
	r, clean := strace(t, first.dir, nil, first.args("k"), nil)
	r.succeeded(t)
	for _, target := range clean {
		// A draft's name is random, so it cannot be aimed at.
		if !slices.Contains(changes, target.name) || !strings.HasPrefix(target.path, "ops.jsonl") && target.path != "." {
			continue
		}
		t.Run(target.String(), func(t *testing.T) {
			t.Parallel()
			for range 5 { // strace counts for each thread, and the first read is on any
				e := newErrand(t)
				options := []string{"-P", filepath.Join(e.dir, target.path), "-e", fmt.Sprintf("inject=%s:%s:when=%d", target.name, kill, target.nth)}
				r, tr := strace(t, e.dir, options, e.args("k"), nil)
				e.wantAtMostOnce(t)
				if struck := tr.where(call.struck); r.code == -1 && len(struck) == 1 && struck[0].step == target.step {
					return
				}
			}
			t.Fatal("it was never struck")
		})
	}
}

// wantAtMostOnce runs the key again and, if it is in doubt, settles it as a person would.
func (e errand) wantAtMostOnce(t *testing.T) {
	t.Helper()
	before := e.runs(t, "k")
	if r := arcaeon(t, e.args("k", "--retry")...); r.code != 0 {
		wantSays(t, r, 3, "is in doubt")
		switch {
		case e.runs(t, "k") != before:
			t.Fatal("a key in doubt ran")
		case before > 0:
			arcaeon(t, "once", "complete", e.ledger, "k").succeeded(t)
		default:
			if r := arcaeon(t, "once", "reclaim", e.ledger, "k"); r.code != 0 {
				wantSays(t, r, 1, "just as it started the command")
				arcaeon(t, "once", "rebuild-index", e.ledger, "--force").succeeded(t)
			}
			arcaeon(t, e.args("k", "--retry")...).succeeded(t)
		}
	}
	wantSays(t, arcaeon(t, "once", "receipt", e.ledger, "k"), 0, `"executions": 1`)
	if runs := e.runs(t, "k"); runs != 1 {
		t.Fatalf("it ran %d times", runs)
	}
}

func TestOnceReadsTheLedgerOnce(t *testing.T) {
	t.Parallel()
	e := newErrand(t)
	logRows(t, e.ledger, numbered("before", 50_000)...)
	size := len(read(t, e.ledger))
	for _, args := range [][]string{
		e.args("k"), {"once", "run", e.ledger, "j", "--", "false"}, {"once", "reclaim", e.ledger, "j"},
		{"once", "complete", e.ledger, "j"}, {"once", "receipt", e.ledger, "j"}, {"once", "rebuild-index", e.ledger},
	} {
		_, tr := strace(t, e.dir, nil, args, nil)
		total := 0
		for _, c := range slices.Concat(tr.calls("pread64", "ops.jsonl"), tr.calls("read", "ops.jsonl")) {
			var n int
			_, err := fmt.Sscan(c.text[strings.LastIndexByte(c.text, '=')+1:], &n)
			must(t, err)
			total += n
		}
		if total < size || total > size*3/2 {
			t.Errorf("%s read %d bytes of %d", args[1], total, size)
		}
	}
}

func TestOnceSharesItsIndexWithPython(t *testing.T) {
	t.Parallel()
	e := newErrand(t)
	index := func(args ...string) string {
		return run(python(t, "once_index.py", append([]string{e.index}, args...)...), "").succeeded(t)
	}
	index("create-old", "old")
	wantSays(t, arcaeon(t, e.args("old")...), 3, "is in doubt")
	wantSays(t, arcaeon(t, "once", "reclaim", e.ledger, "old"), 1, "LivenessUnknown")

	holder := python(t, "once_index.py", e.index, "claim", "theirs")
	input, err := holder.StdinPipe()
	output, piped := holder.StdoutPipe()
	must(t, errors.Join(err, piped, holder.Start()))
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)
	wantSays(t, arcaeon(t, e.args("theirs")...), 3, "being run now")
	wantSays(t, arcaeon(t, "once", "reclaim", e.ledger, "theirs"), 1, "HolderAlive")
	must(t, errors.Join(input.Close(), holder.Wait()))
	arcaeon(t, "once", "reclaim", e.ledger, "theirs").succeeded(t)
	arcaeon(t, e.args("theirs")...).succeeded(t)
	if got, want := index("list"), "ok\nold claiming 0 1 None\ntheirs executed 0 1 32\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}

	for round := range 5 {
		key, results := fmt.Sprint("race", round), make([]result, 4)
		var racers sync.WaitGroup
		for i := range results {
			theirs, ours := python(t, "once_index.py", e.index, "claim", key), command(t, binary, e.args(key)...)
			racers.Go(func() { results[i] = run(theirs, "") })
			racers.Go(func() { run(ours, "") })
		}
		racers.Wait()
		wins := e.runs(t, key)
		for _, r := range results {
			wins += strings.Count(r.succeeded(t), "1")
		}
		if wins != 1 {
			t.Errorf("%s was won %d times", key, wins)
		}
	}
}

func TestOnceOpensItsIndexOnce(t *testing.T) {
	t.Parallel()
	e := newErrand(t)
	arcaeon(t, e.args("first")...).succeeded(t)
	r, tr := strace(t, e.dir, nil, e.args("k"), nil)
	r.succeeded(t)
	if syncs := tr.where(func(c call) bool { return c.name == "fsync" }); len(syncs) > 8 || len(syncs.calls("fsync", "ops.jsonl")) != 2 {
		t.Errorf("want two syncs of the ledger, and at most six of the index:\n%v", syncs)
	}
}

// The index is open while the command runs, and this command deletes it.
func TestOnceOutlivesItsIndex(t *testing.T) {
	t.Parallel()
	e := newErrand(t)
	arcaeon(t, "once", "run", e.ledger, "k", "--", "sh", "-c", `rm "$0" && exec "$@"`, e.index, binary, "once", "run", e.ledger, "inner", "--", "true").succeeded(t)
	if got, want := run(python(t, "once_index.py", e.index, "list"), "").succeeded(t), "ok\ninner executed 0 1 32\nk executed 0 1 32\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
