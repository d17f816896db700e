package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/sdktest"
)

const greeting = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func inNewFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"ARCAEON_LEDGER_LOG", "ARCAEON_LEDGER_NS_DIR", "ARCAEON_CALL_RECORD", "MCP_VET_SCAN_ROOT"} {
		t.Setenv(name, "")
	}
	t.Setenv("MCP_VET_AUDIT_LEDGER", filepath.Join(t.TempDir(), "vet", "audit.jsonl"))
	t.Setenv("ARCAEON_WITNESS_URL", "none") // so that no test can reach the real one
}

func serveText(t *testing.T, input string, flags ...string) string {
	t.Helper()
	got := sdktest.Run(t, plugin, sdktest.Command{Args: append([]string{"mcp"}, flags...), Stdin: strings.NewReader(input), Host: vetHost()})
	if got.Outcome != sdk.Done || got.Err != nil {
		t.Fatalf("got %+v", got)
	}
	return got.Stdout
}

// A step is a call, and what its answer must hold. An error's text follows "!".
type step struct{ tool, args, want string }

// play sends all the steps at once, and ends the input.
func play(t *testing.T, steps []step, flags ...string) {
	t.Helper()
	input := greeting
	for i, s := range steps {
		input += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", i, s.tool, s.args)
	}
	lines := strings.Split(strings.TrimSpace(serveText(t, input, flags...)), "\n")[1:]
	if len(lines) != len(steps) {
		t.Fatalf("%d answers to %d calls", len(lines), len(steps))
	}
	for i, line := range lines {
		var answer struct {
			Error  struct{ Message string }
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		got := "!"
		if _ = json.Unmarshal([]byte(line), &answer); answer.Result.Content != nil && len(answer.Result.Content) == 0 {
			got = "no blocks"
		} else if len(answer.Result.Content) != 1 {
			got += answer.Error.Message
		} else if got += answer.Result.Content[0].Text; !answer.Result.IsError {
			got = got[1:]
		}
		want, fails := strings.CutPrefix(steps[i].want, "!")
		if !strings.Contains(got, want) || fails != strings.HasPrefix(got, "!") {
			t.Errorf("%s %.200s\n got %s\nwant %s", steps[i].tool, steps[i].args, got, steps[i].want)
		}
	}
}

func verified(t *testing.T, path string, rows int64) string {
	t.Helper()
	text, _ := os.ReadFile(path)
	if r := ledger.VerifyFile(path, ledger.Options{}); r.Verdict != verdict.Verified || r.Rows != rows {
		t.Errorf("%s is %v with %d rows, want %d", path, r.Verdict, r.Rows, rows)
	}
	return string(text)
}

func TestMainLedgerAndCallRecord(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_KEY", "hunter2")
	play(t, []step{
		{"ledger_verify", "null", `{"ok":null,"verdict":"COULD NOT LOOK","rows":0,"chained":0,"prechain":0,"breaks":0`},
		{"ledger_append", `{"record":{"q":"é"}}`, `{"ok":true,"chain":"`},
		{"ledger_append", `{"record":{"z":12345678901234567891,"a":1.0}}`, `"ok":true`},
		{"ledger_append", `{"record":{"secret":1,"secret":2}}`, `!duplicate key`},
		{"ledger_append", `{"record":[]}`, `!record must be given, as a JSON object`},
		{"ledger_verify", `{"strcit":true}`, `!not in the tool's schema`},
		{"no_such_tool", `{}`, `!no_such_tool`},
		{"ledger_verify", `{"strict":false}`, `"first_break":null,"calls_record":{"ok":true,"verdict":"VERIFIED","rows":7`},
		{"arcaeon_status", `{}`, `"key_present":true`},
	})
	if text := verified(t, "agent.log.jsonl", 2); !strings.Contains(text, `{"z": 12345678901234567891, "a": 1.0, `) {
		t.Errorf("the row was changed:\n%s", text)
	}
	record := verified(t, "arcaeon.calls.jsonl", 9)
	rows := strings.Split(record, "\n")
	digest := func(row string) string { _, after, _ := strings.Cut(row, "args_digest"); return after[:70] }
	if !strings.Contains(rows[1], `6c995b46f7e8870e59bbf8d77b982c8127e1a062b4fbb92b1afb0933ed0a2924", "args_digest_alg": "sha256", "args_bytes": 25, "ok": true`) ||
		digest(rows[0]) != digest(rows[7]) || strings.Count(record, `"ok": false`) != 4 || strings.Contains(record, "secret") {
		t.Errorf("the call record is:\n%s", record)
	}
}

func TestNamespaces(t *testing.T) {
	inNewFolder(t)
	play(t, []step{
		{"ledger_prove_my_conduct", `{"namespace":"a","events":[]}`, "!no such file"},
		{"ledger_prove_my_conduct", `{"namespace":"a","events":["fine","\ud800"]}`, "!lone surrogate"},
		{"ledger_prove_my_conduct", `{"namespace":"a","events":[1]}`, "!only strings"},
		{"ledger_prove_my_conduct", `{"namespace":"../a","events":["x"]}`, "!a namespace is"},
		{"ledger_prove_my_conduct", `{"namespace":"a\n","events":["x"]}`, "!a namespace is"},
		{"ledger_prove_my_conduct", `{"namespace":"arcaeon.calls","events":["x"]}`, "!reserved"},
		{"ledger_prove_my_conduct", `{"namespace":"a","events":["paid","left"]}`, `{"chain_verified":true,"verdict":"VERIFIED","rows":2`},
		{"ledger_declare_break", `{"namespace":"a","reason":"x"}`, "!no undeclared break"},
	}, "--ns-dir", ".")

	edited := strings.Replace(verified(t, "a.jsonl", 2), "left", "fled", 1)
	if err := os.WriteFile("a.jsonl", []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	play(t, []step{
		{"ledger_verify_peer_ledger", fmt.Sprintf(`{"jsonl_text":%q}`, edited), `"first_break":2,"first_break_detail":"line 2: chain mismatch"`},
		{"ledger_verify_peer_ledger", `{"jsonl_text":" "}`, `{"ok":null`},
		{"ledger_verify_peer_ledger", `{"jsonl_text":"{}","strict":true}`, `{"ok":false`},
		{"ledger_declare_break", `{"namespace":"a","reason":" "}`, "!blank"},
		{"ledger_declare_break", `{"namespace":"a","reason":"\ud800"}`, "!UTF-8"},
		{"ledger_declare_break", `{"namespace":"a","reason":" a typo "}`, `"namespace":"a","declared_line":2,"reason":"a typo","declaration_chain":"`},
		{"ledger_prove_my_conduct", `{"namespace":"a","events":[]}`, `{"chain_verified":null`},
	}, "--ns-dir", ".")
}

func TestACallThatCannotBeRecordedSaysSo(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_CALL_RECORD", ".")
	play(t, []step{{"ledger_append", `{"record":{}}`, "!the tool ran unrecorded"}})
	verified(t, "agent.log.jsonl", 1)
}

func TestARowPastTheSDKsOwnLimit(t *testing.T) {
	inNewFolder(t)
	play(t, []step{{"ledger_append", `{"record":{"a":"` + strings.Repeat("x", 17<<20) + `"}}`, `"ok":true`}})
}

func TestBadLinesDoNotEndTheServer(t *testing.T) {
	inNewFolder(t)
	out := serveText(t, "\ufeff"+strings.ReplaceAll(greeting, "\n", "\r\n")+"\njunk\n[1]\n"+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	for part, count := range map[string]int{`"code":-32700`: 1, `"code":-32600`: 1, `"outputSchema"`: 11, `"readOnlyHint":true`: 6} {
		if strings.Count(out, part) != count {
			t.Errorf("want %d of %s in:\n%s", count, part, out)
		}
	}
}

func TestFlags(t *testing.T) {
	inNewFolder(t)
	out := serveText(t, "", "--tools")
	if left, _ := os.ReadDir("."); !strings.HasPrefix(out, "{\n  \"free\": [\n    \"arcaeon_status\",") || len(left) > 0 {
		t.Errorf("printed %s and left %v", out, left)
	}
	for _, args := range [][]string{{"mcp", "extra"}, {"mcp", "--log", ""}, {"mcp", "--log", "arcaeon.calls.jsonl"}} {
		wantUsage(t, args...)
	}
}
