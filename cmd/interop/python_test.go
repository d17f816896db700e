//go:build interop && unix

package interop

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// wantBothVerify checks a ledger with both implementations, and returns its chains.
func wantBothVerify(t *testing.T, path string, rows int) []string {
	t.Helper()
	chains := strings.Fields(run(python(t, "chain.py", "verify", path), "").succeeded(t))
	if r := wantVerified(t, path); r.Rows != rows || len(chains) != rows {
		t.Fatalf("we count %d rows and Python %d, want %d", r.Rows, len(chains), rows)
	}
	return chains
}

func TestPythonVerifiesOurLedger(t *testing.T) {
	t.Parallel()
	path, rows := tempLedger(t), newGenerator(2).rows(5000)
	reported := logRows(t, path, rows...)
	if !slices.Equal(wantBothVerify(t, path, len(rows)), reported) {
		t.Error("Python's chains are not the ones that log reported")
	}
}

func TestPythonVerifiesARecoveredLedger(t *testing.T) {
	t.Parallel()
	path := tempLedger(t)
	logRows(t, path, numbered("before", 2)...)
	write(t, path, read(t, path)+fragment)
	logRows(t, path, numbered("after", 1)...)
	wantBothVerify(t, path, 4) // one records the recovery
}

// Without this, an oracle that accepts anything would pass the other tests.
func TestPythonSeesAnEdit(t *testing.T) {
	t.Parallel()
	path := tempLedger(t)
	logRows(t, path, numbered("a", 3)...)
	write(t, path, strings.Replace(read(t, path), `"n": 1`, `"n": 1.0`, 1))
	if r := run(python(t, "chain.py", "verify", path), ""); r.code != 1 || !strings.Contains(r.stderr, "break at line 2") {
		t.Errorf("want a break at line 2, got %v", r)
	}
}

func TestWeVerifyAndExtendPythonsLedger(t *testing.T) {
	t.Parallel()
	path, rows := tempLedger(t), newGenerator(3).rows(1000)
	run(python(t, "chain.py", "append", path), strings.Join(rows, "\n")).succeeded(t)
	wantBothVerify(t, path, len(rows))
	logRows(t, path, rows...)
	wantBothVerify(t, path, 2*len(rows))
}

func TestPythonAppendsBesideUs(t *testing.T) {
	t.Parallel()
	const each, burst = 400, 20
	path := tempLedger(t)
	theirs := python(t, "chain.py", "append", path)

	// Python is slow to start, so we write until it has finished.
	var results []result
	var theirResult result
	done := make(chan struct{})
	go func() {
		defer close(done)
		theirResult = converse(theirs, numbered("python", each))
	}()
	repeatUntil(done, func() {
		results = append(results, converse(command(t, binary, "log", path, "--stream"), numbered("go", burst)))
	})

	var reported []string
	for _, r := range append(results, theirResult) {
		reported = append(reported, strings.Fields(r.succeeded(t))...)
	}
	wantBothVerify(t, path, each+burst*len(results))
	wantEachOnce(t, path, reported)
}

func TestPythonDrivesAStream(t *testing.T) {
	t.Parallel()
	const rows = 200
	path := tempLedger(t)
	answers := strings.Fields(run(python(t, "drive.py", binary, path, strconv.Itoa(rows)), "").succeeded(t))
	if !slices.Equal(wantBothVerify(t, path, rows), answers) {
		t.Error("the answers are not the ledger's chains")
	}
}
