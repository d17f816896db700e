//go:build interop && linux

package interop

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

const kill = "signal=SIGKILL"

func TestFaultAtEveryCall(t *testing.T) {
	t.Parallel()
	for _, s := range slices.Concat(appends, pins) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			r, clean := s.stage(t).strace(t)
			r.succeeded(t)
			for _, target := range clean {
				for _, fault := range []string{"error=EIO", "error=ENOSPC", kill} {
					t.Run(fmt.Sprint(target.step, " ", fault), func(t *testing.T) { inject(t, s, clean, target.step, fault) })
				}
			}
		})
	}
}

// inject runs s until fault strikes target and nothing else.
//
// strace counts calls for each thread, and a goroutine may change threads at any
// call. So a run can miss, and the trace has the last word on what was struck.
// A run that missed must leave things sound too.
func inject(t *testing.T, s scenario, clean trace, target step, fault string) {
	const tries = 300
	counts := []int{clean.countTo(target, false)}
	r, tr := result{}, clean
	defer func() {
		if t.Failed() {
			t.Logf("the last run: %v\n%v", r, tr)
		}
	}()
	for try := range tries {
		if n := tr.countTo(target, true); n > 0 && !slices.Contains(counts, n) {
			counts = append(counts, n)
		}
		st := s.stage(t)
		options := []string{"-e", fmt.Sprintf("inject=%s:%s:when=%d", target.name, fault, counts[try%len(counts)])}
		r, tr = st.strace(t, append(options, clean.onlyItsPaths(st.dir)...)...)
		struck := tr.where(call.struck)
		hit := len(struck) == 1 && struck[0].step == target && (r.code == -1) == (fault == kill)
		if hit && fault != kill {
			st.wantHonest(t, r, target)
		}
		st.wantSound(t, r)
		if hit {
			t.Logf("struck at try %d", try+1)
			return
		}
	}
	t.Fatalf("missed %d times", tries)
}

// countTo returns target's place among the calls of its name, from 1, either in
// its own thread or in all. It is 0 if there is no such call.
func (tr trace) countTo(target step, ownThread bool) int {
	i := slices.IndexFunc(tr, func(c call) bool { return c.step == target })
	if i < 0 {
		return 0
	}
	return len(tr[:i+1].where(func(c call) bool { return c.name == target.name && (!ownThread || c.thread == tr[i].thread) }))
}

// onlyItsPaths returns options that keep strace off the runtime's own files.
func (tr trace) onlyItsPaths(dir string) (options []string) {
	for _, c := range tr {
		if path := filepath.Join(dir, c.path); c.path != stdout && !slices.Contains(options, path) {
			options = append(options, "-P", path)
		}
	}
	return options
}

// wantHonest checks that an error which matters is reported, and that a command
// which failed has added nothing unreported.
func (st stage) wantHonest(t *testing.T, r result, failed step) {
	t.Helper()
	if r.code == 0 {
		if slices.Contains([]string{"write", "fsync", "ftruncate", "mkdirat"}, failed.name) {
			t.Errorf("exit 0 although %v failed", failed)
		}
		return
	}
	if r.stderr == "" {
		t.Error("it failed without a message")
	}
	if failed.path == stdout {
		return // the row is durable by then, and stays
	}
	if pins := len(chainsIn(read(t, pinsOf(st.path)))); pins != st.pinsBefore {
		t.Errorf("a failed command took the pins from %d to %d", st.pinsBefore, pins)
	}
	for _, chain := range chainsIn(read(t, st.path)) {
		if !slices.Contains(st.before, chain) && !slices.Contains(r.chains(), chain) {
			t.Errorf("a failed command left the row %s", chain)
		}
	}
}
