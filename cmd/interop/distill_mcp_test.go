//go:build interop

package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDistillServeWithTheOfficialClient(t *testing.T) {
	dir := tempDir(t)
	t.Setenv("ARCAEON_CALL_RECORD", "")
	inHome(t, dir, "plugin", "add", "mcp").succeeded(t)
	var rows []string
	for n := range 300 {
		rows = append(rows, fmt.Sprintf(`{"id": %d, "owner": "confidential"}`, n))
	}
	table := "[" + strings.Join(rows, ",") + "]"
	steps := [][2]string{
		{`{"tool_output": ` + table + `, "budget": 100}`, `"kind":"rows_dropped"`},
		{`{"tool_output": "confidential", "receipt": false}`, `"receipt":null`},
		{`{"tool_output": null, "timestamp": true}`, `"created_at":"`},
		{`{"tool_output": {"a": 1}, "schema_hint": "tabular"}`, `"isError":true`},
		{`{"tool_output": "x", "budget": 0}`, `{\"error\": \"budget must be`},
	}
	var calls []string
	for _, step := range steps {
		calls = append(calls, toolCall("distill_tool_output", step[0]))
	}
	tools, results := officialClient(t, dir, 1, calls, binary, "distill", "serve")
	if !strings.Contains(tools, "distill_tool_output") {
		t.Errorf("the tools are %s", tools)
	}
	for i, step := range steps {
		if !strings.Contains(results[i], step[1]) {
			t.Errorf("%.200s gave %.900s", calls[i], results[i])
		}
	}

	var cut struct{ StructuredContent json.RawMessage }
	must(t, json.Unmarshal([]byte(results[0]), &cut))
	write(t, filepath.Join(dir, "saved.json"), string(cut.StructuredContent))
	write(t, filepath.Join(dir, "table.json"), table)
	inHome(t, dir, "distill", "table.json", "--check", "saved.json").succeeded(t)

	if got := inHome(t, dir, "distill", "--verify-calls").succeeded(t); !strings.Contains(got, fmt.Sprintf(`"ok": true, "rows": %d,`, len(steps))) {
		t.Errorf("--verify-calls gave %s", got)
	}
	record, err := os.ReadFile(filepath.Join(dir, "distill.calls.jsonl"))
	if must(t, err); strings.Contains(string(record), "confidential") {
		t.Errorf("the call record quotes an argument:\n%s", record)
	}
}
