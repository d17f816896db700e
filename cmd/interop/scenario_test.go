//go:build interop && linux

package interop

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A scenario is a command that writes, and the files that it starts from.
type scenario struct {
	name   string
	ledger string // its path within the folder
	// prepare changes a ledger of two rows. Without it there is no ledger.
	prepare func(t *testing.T, path string)
	args    func(path string) []string
	rows    []string // for standard input, one at a time
	torn    string   // the torn tail that prepare leaves
}

func logArgs(path string) []string    { return []string{"log", path, `{"tool": "search"}`} }
func streamArgs(path string) []string { return []string{"log", path, "--stream"} }

func asItIs(*testing.T, string)         {}
func tear(t *testing.T, path string)    { write(t, path, read(t, path)+fragment) }
func dropLF(t *testing.T, path string)  { write(t, path, strings.TrimSuffix(read(t, path), "\n")) }
func pinOnce(t *testing.T, path string) { arcaeon(t, pinArgs(path)...).succeeded(t) }

var (
	appends = []scenario{
		{name: "new", ledger: "new/folder/ledger.jsonl", args: logArgs},
		{name: "existing", ledger: "ledger.jsonl", prepare: asItIs, args: logArgs},
		{name: "unterminated", ledger: "ledger.jsonl", prepare: dropLF, args: logArgs},
		{name: "torn", ledger: "ledger.jsonl", prepare: tear, args: logArgs, torn: fragment},
		{name: "stream", ledger: "ledger.jsonl", prepare: asItIs, args: streamArgs, rows: numbered("stream", 2)},
	}
	pins = []scenario{
		{name: "first pin", ledger: "ledger.jsonl", prepare: asItIs, args: pinArgs},
		{name: "later pin", ledger: "ledger.jsonl", prepare: pinOnce, args: pinArgs},
	}
)

// A stage is a folder that is set up for one run of a scenario.
type stage struct {
	scenario
	dir, path  string
	before     []string // the chains in the ledger
	pinsBefore int
}

func (s scenario) stage(t *testing.T) stage {
	t.Helper()
	dir := filepath.Join(tempDir(t), "stage")
	must(t, os.Mkdir(dir, 0o700))
	st := stage{scenario: s, dir: dir, path: filepath.Join(dir, s.ledger)}
	if s.prepare != nil {
		st.before = logRows(t, st.path, numbered("before", 2)...)
		s.prepare(t, st.path)
	}
	st.pinsBefore = len(chainsIn(read(t, pinsOf(st.path))))
	return st
}

func (st stage) strace(t *testing.T, options ...string) (result, trace) {
	t.Helper()
	return strace(t, st.dir, options, st.args(st.path), st.rows)
}

// wantSound checks all that must hold however the run went, and that the same
// verb works afterwards.
func (st stage) wantSound(t *testing.T, r result) {
	t.Helper()
	if !slices.Contains([]int{0, 3, -1}, r.code) {
		t.Fatalf("want exit 0, exit 3 or a kill, got %v", r)
	}
	if st.args(st.path)[0] == "pin" {
		st.wantSoundPins(t, r)
		return
	}
	reported := r.chains()
	if want := max(len(st.rows), 1); r.code == 0 && len(reported) != want {
		t.Fatalf("want %d chains with exit 0, got %v", want, r)
	}
	reported = append(reported, st.before...)
	wantSurvived(t, st.path, reported, st.torn)
	wantRecovers(t, st.path, reported, st.torn)
}

func (st stage) wantSoundPins(t *testing.T, r result) {
	t.Helper()
	count := len(chainsIn(read(t, pinsOf(st.path))))
	if count < st.pinsBefore || (r.code == 0 || strings.Contains(r.stdout, `"self"`)) && count != st.pinsBefore+1 {
		t.Fatalf("there were %d pins and are %d, after %v", st.pinsBefore, count, r)
	}
	wantEachOnce(t, st.path, st.before)
	if count > 0 {
		wantVerified(t, st.path, "--witness", pinsOf(st.path))
	}
	pinOnce(t, st.path)
	wantVerified(t, st.path, "--witness", pinsOf(st.path))
}

// wantSurvived checks a ledger whose writer met a fault. torn is a torn tail that
// it had before, if any.
func wantSurvived(t *testing.T, path string, reported []string, torn string) report {
	t.Helper()
	r := verify(t, path)
	// The only excuses are a torn tail, and a ledger that never got a row.
	if r.Verdict != "VERIFIED" && (r.Verdict != "COULD NOT LOOK" || len(reported) > 0 && r.Scope != "bounded_torn_tail") {
		t.Fatalf("after the fault: %v", r.result)
	}
	wantEachOnce(t, path, reported)
	if !strings.HasSuffix(read(t, path), torn) {
		wantSaved(t, path, torn)
	}
	return r
}

// wantRecovers checks that one more append leaves a ledger whole.
func wantRecovers(t *testing.T, path string, reported []string, torn ...string) {
	t.Helper()
	reported = append(logRows(t, path, numbered("after", 1)...), reported...)
	wantVerified(t, path)
	wantEachOnce(t, path, reported)
	for _, tail := range torn {
		if tail != "" {
			wantSaved(t, path, tail)
			if !strings.Contains(read(t, path), filepath.Base(savedAs(path, tail))) {
				t.Fatalf("no row records the cut of %s", savedAs(path, tail))
			}
		}
	}
}

func savedAs(path, torn string) string {
	sum := sha256.Sum256([]byte(torn))
	return fmt.Sprintf("%s.torn-%x", path, sum[:6])
}

func wantSaved(t *testing.T, path, torn string) {
	t.Helper()
	if saved := read(t, savedAs(path, torn)); saved != torn {
		t.Fatalf("a torn tail of %d bytes is gone from the ledger, and %s has %d", len(torn), savedAs(path, torn), len(saved))
	}
}
