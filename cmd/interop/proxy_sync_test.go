//go:build interop && linux

package interop

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The server echoes, so each call is its own answer. Only the first row opens the ledger.
func TestProxySyncsACallBeforeItIsAnswered(t *testing.T) {
	t.Parallel()
	dir := tempDir(t) + "/traced"
	must(t, os.Mkdir(dir, 0o700))
	var calls []string
	for id := range 4 {
		calls = append(calls, fmt.Sprintf(`{"id": %d, "method": "tools/call", "params": {"name": "x"}, "result": {}}`, id))
	}
	r, tr := strace(t, dir, []string{"-s", "4096"}, []string{"proxy", "--ledger", dir + "/l.jsonl", "--", "cat"}, calls)
	r.succeeded(t)
	having := func(text string) trace { return tr.where(func(c call) bool { return strings.Contains(c.text, text) }) }
	for id := range calls {
		// The first to print the call is the server, which has it by then.
		served := having(fmt.Sprintf(`{\"id\": %d,`, id)).nth(t, "write", stdout, 1)
		tr.wantSyncBetween(t, "l.jsonl", having("tool_call_begin").nth(t, "write", "l.jsonl", id+1), served)
	}
	if opened := tr.calls("openat", "l.jsonl"); len(opened) > 2 {
		t.Errorf("the ledger was opened %d times:\n%v", len(opened), opened)
	}
}
