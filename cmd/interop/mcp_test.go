//go:build interop

package interop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMCPWithTheOfficialClient(t *testing.T) {
	dir := tempDir(t)
	add := command(t, binary, "plugin", "add", "mcp")
	add.Env = append(os.Environ(), "ARCAEON_HOME="+filepath.Join(dir, "home"))
	run(add, "").succeeded(t)
	must(t, os.Mkdir(filepath.Join(dir, "ledgers"), 0o700))
	logRows(t, filepath.Join(dir, "ledgers", "edited.jsonl"), `{"n": 1}`)
	write(t, filepath.Join(dir, "ledgers", "edited.jsonl"), strings.Replace(read(t, filepath.Join(dir, "ledgers", "edited.jsonl")), "1", "2", 1))

	steps := [][3]string{
		{"ledger_verify", `{}`, `"structuredContent":{"ok":null`},
		{"ledger_append", `{"record": {"tool": "検索"}}`, `"structuredContent":{"ok":true,"chain":"`},
		{"ledger_verify", `{"strict": true}`, `"structuredContent":{"ok":true`},
		{"ledger_prove_my_conduct", `{"namespace": "a", "events": ["x"]}`, `"chain_verified":true`},
		{"ledger_verify_peer_ledger", `{"jsonl_text": "junk"}`, `"first_break":1,`},
		{"ledger_declare_break", `{"namespace": "edited", "reason": "a typo"}`, `"declared_line":1,`},
		{"arcaeon_status", `{}`, `"key_env_var":"ARCAEON_KEY"`},
		{"ledger_append", `{"record": 1}`, `"isError":true`},
		{"ledger_prove_my_conduct", `{"namespace": "../a", "events": ["x"]}`, `"isError":true`},
		{"ledger_prove_my_conduct", `{"namespace": "a", "events": ["x", "\ud800"]}`, `lone surrogate`},
		{"ledger_declare_break", `{"namespace": "a", "reason": "none"}`, `"isError":true`},
	}
	var calls []string
	for _, step := range steps {
		calls = append(calls, toolCall(step[0], step[1]))
	}
	tools, results := officialClient(t, dir, 1, calls, binary, "mcp")
	for i, step := range steps {
		if !strings.Contains(results[i], step[2]) || !strings.Contains(tools, step[0]) {
			t.Errorf("%s of %s gave %s", step[0], tools, results[i])
		}
	}

	// With no verb it is the same server.
	if _, results := officialClient(t, dir, 1, calls[1:2], binary); !strings.Contains(results[0], steps[1][2]) {
		t.Errorf("got %s", results[0])
	}
	for name, rows := range map[string]int{"agent.log.jsonl": 2, "arcaeon.calls.jsonl": len(steps) + 1} {
		if got := wantVerified(t, filepath.Join(dir, name)); got.Rows != rows {
			t.Errorf("%s has %d rows, want %d", name, got.Rows, rows)
		}
	}
}
