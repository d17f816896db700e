//go:build interop && linux

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Few receipts are synced one by one, and many together where the file system allows.
func TestReceiptsAreSyncedBeforeTheyAreReported(t *testing.T) {
	t.Parallel()
	const body = `{"kind": "k", "subject": {}, "checks": [], "scope": {"proves": ["a"], "does_not_prove": ["b"]}}` + "\n"
	for _, n := range []int{3, 300} {
		issue := func(options ...string) (result, trace, string) {
			dir := filepath.Join(tempDir(t), "stage")
			input := filepath.Join(dir, "b.jsonl")
			must(t, os.Mkdir(dir, 0o700))
			must(t, os.WriteFile(input, []byte(strings.Repeat(body, n)), 0o600))
			r, tr := strace(t, dir, options, []string{"receipt", "issue", input, "--out-dir", dir, "--ledger", filepath.Join(dir, "l.jsonl")}, nil)
			return r, tr, dir
		}
		r, tr, _ := issue()
		r.succeeded(t)
		report, folderSyncs := tr.calls("write", stdout)[0], tr.calls("fsync", ".")
		last := folderSyncs[len(folderSyncs)-1]
		for i := range n {
			name := fmt.Sprintf("b-%06d.receipt.json", i+1)
			write := tr.calls("write", name)[0]
			covers := func(sync call) bool { return write.ended < sync.began && sync.ended < last.began }
			if !slices.ContainsFunc(slices.Concat(tr.calls("fsync", name), tr.calls("syncfs", ".")), covers) || last.ended > report.began {
				t.Fatalf("%s of %d was reported before it was synced", name, n)
			}
		}
		if len(tr.calls("syncfs", ".")) > 0 {
			r, _, dir := issue("-e", "inject=syncfs:error=EIO")
			wantSays(t, r, 3, "not every receipt was written")
			if left, _ := filepath.Glob(filepath.Join(dir, "*.receipt.json")); len(left) > 0 || r.stdout != "" {
				t.Errorf("after a failed sync, %d receipts are left, and it printed %q", len(left), r.stdout)
			}
		}
	}
}
