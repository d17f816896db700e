package reconcile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// row returns a tape's row. req and resp are JSON, and the namespace is "ns-" and the side.
func row(side Side, idx int64, req, resp string) string {
	return fmt.Sprintf(`{"evt": "tape_call", "tape": "arcaeon-tape/1", "side": "%v", "ns": "ns-%[1]v", "idx": %d, "req": %s, "resp": %s}`,
		side, idx, req, resp)
}

func digestOf(n int) string { return `"` + canon.DigestCanonical(fmt.Append(nil, n)) + `"` }

// honest returns the rows of n calls that both sides agree on.
func honest(side Side, n int) (rows []string) {
	for i := 1; i <= n; i++ {
		rows = append(rows, row(side, int64(i), digestOf(i), digestOf(-i)))
	}
	return rows
}

// chained returns rows as a ledger, and its last chain.
func chained(rows ...string) (text, head string) {
	var lines strings.Builder
	head = "genesis"
	for _, row := range rows {
		doc, err := canon.Parse([]byte(row))
		if err != nil {
			panic(err)
		}
		head = fmt.Sprintf("%.16x", sha256.Sum256(canon.Form{}.Append([]byte(head), doc.Root())))
		fmt.Fprintf(&lines, "%s, \"chain\": %q}\n", row[:len(row)-1], head)
	}
	return lines.String(), head
}

func textOf(rows ...string) string {
	text, _ := chained(rows...)
	return text
}

// atRest writes a file that nobody has touched for an hour.
func atRest(t *testing.T, dir, name, text string) string {
	t.Helper()
	path, then := filepath.Join(dir, name), time.Now().Add(-time.Hour)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	return path
}

// brief returns a report's findings, gaps and pins on one line.
func brief(r *Report) string {
	var parts []string
	for _, f := range r.Findings {
		parts = append(parts, fmt.Sprintf("%v %d %v/%v", f.Verdict(), f.At, f.Side, f.IndexSide))
	}
	for _, g := range r.Gaps {
		parts = append(parts, fmt.Sprintf("%s(%s)", g.Reason, g.LookedFor))
	}
	for _, p := range r.Pins {
		parts = append(parts, fmt.Sprintf("%v %s", p.Side, p.Result))
	}
	return strings.Join(parts, ", ")
}
