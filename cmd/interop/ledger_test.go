//go:build interop

package interop

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fragment is a torn tail.
const fragment = `{"tool": "refund", "amount": 4`

// tempDir has no links in its path, so it is spelled as the kernel spells it.
func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func tempLedger(t *testing.T) string {
	t.Helper()
	return filepath.Join(tempDir(t), "ledger.jsonl")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns a file's content, which is empty if it does not exist.
func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

// numbered returns rows that no other writer's equal.
func numbered(writer string, count int) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"writer": %q, "n": %d}`, writer, i)
	}
	return rows
}

// logRows appends rows and returns their chains.
func logRows(t *testing.T, path string, rows ...string) []string {
	t.Helper()
	return strings.Fields(run(command(t, binary, "log", path, "--stream"), strings.Join(rows, "\n")).succeeded(t))
}

func pinArgs(path string) []string {
	return []string{"pin", path, "--witness", pinsOf(path), "--ns", "agent"}
}

func pinsOf(path string) string { return filepath.Join(filepath.Dir(path), "pins.jsonl") }

// A report is the output of verify.
type report struct {
	Verdict string
	Rows    int
	Scope   string `json:"verified_scope"`
	Notes   []string

	result result
}

func verify(t *testing.T, args ...string) report {
	t.Helper()
	r := report{result: arcaeon(t, append([]string{"verify"}, args...)...)}
	if err := json.Unmarshal([]byte(r.result.stdout), &r); err != nil {
		t.Fatalf("verify printed no report: %v\n%v", err, r.result)
	}
	return r
}

func wantVerified(t *testing.T, args ...string) report {
	t.Helper()
	r := verify(t, args...)
	if r.Verdict != "VERIFIED" || r.result.code != 0 {
		t.Fatalf("want VERIFIED, got %v", r.result)
	}
	return r
}

// chainsIn returns the chain of each line that is a whole row. It reads them
// with encoding/json, so that the code under test is not its own judge.
func chainsIn(content string) (chains []string) {
	for line := range strings.Lines(content) {
		var row struct{ Chain string }
		if json.Unmarshal([]byte(line), &row) == nil {
			chains = append(chains, row.Chain)
		}
	}
	return chains
}

// wantEachOnce checks that every reported chain is that of exactly one row.
func wantEachOnce(t *testing.T, path string, reported []string) {
	t.Helper()
	count := map[string]int{}
	for _, chain := range chainsIn(read(t, path)) {
		count[chain]++
	}
	for _, chain := range reported {
		if count[chain] != 1 {
			t.Fatalf("the reported chain %s is in %s %d times, or was reported twice", chain, path, count[chain])
		}
		count[chain] = 0
	}
}
