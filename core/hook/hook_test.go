package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

type row = map[string]any

// expect records input, and compares the members in want. nil stands for absent.
func expect(t *testing.T, r Recorder, input io.Reader, want row) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "l.jsonl")
	r.Ledger = ledger.NewWriter(path)
	before, err := r.Record(input)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	var got row
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatalf("%v in %.300q", err, text)
	}
	if before != (got["evt"] == "tool_call_begin") {
		t.Errorf("before is %v for %v", before, got["evt"])
	}
	for key, value := range want {
		if fmt.Sprint(got[key]) != fmt.Sprint(value) {
			t.Errorf("%s is %.100v, want %v", key, got[key], value)
		}
	}
}

func digest(text string) string { return canon.DigestCanonical([]byte(text)) }

func payload(event, members string) string {
	return `{"hook_event_name":"` + event + `",` + members + "}"
}

func TestClients(t *testing.T) {
	long := `"` + strings.Repeat("x", 5000) + `"`
	for _, c := range []struct {
		name, event, members string
		want                 row
	}{
		{"begin", "PreToolUse", `"session_id":"s","tool_name":"Bash","tool_use_id":"u","tool_input":{"b":1, "a":2}`,
			row{"evt": "tool_call_begin", "seam": "hook", "session": "s", "server": claude, "tool": "Bash", "rpc_id": "u",
				"args_digest": digest(`{"a":2,"b":1}`), "args": nil, "status": nil}},
		{"MCP", "PostToolUse", `"tool_name":"mcp__my_db__run__sql","tool_response":{"isError":true},"duration_ms":0`,
			row{"evt": "tool_call", "server": "my_db", "client": claude, "status": "error", "ms": 0, "args_digest": digest("{}")}},
		{"interrupt", "PostToolUseFailure", `"error":"no","is_interrupt":true`,
			row{"status": "error", "reason": "interrupted", "result_digest": digest(`"no"`), "ms": nil}},
		{"Codex", "PostToolUse", `"turn_id":"t","tool_response":{"exit_code":2}`, row{"server": codex, "status": "error"}},
		{"Gemini", "AfterTool", `"tool_response":{"error":null}`, row{"server": gemini, "status": "ok", "rpc_id": nil}},
		{"Gemini fails", "AfterTool", `"mcp_context":{"server_name":"db"},"tool_response":{"error":{}}`, row{"server": "db", "status": "error"}},
		{"Cursor", "postToolUse", `"conversation_id":"c","tool_output":"{\"a\": 1}","duration":12.6`,
			row{"session": "c", "server": cursor, "result_digest": digest(`{"a":1}`), "ms": 13}},
		{"Cursor's plain text", "postToolUse", `"tool_output":"done"`, row{"result_digest": digest(`"done"`)}},
		{"Cursor fails", "postToolUseFailure", `"error_message":"slow","failure_type":"timeout"`,
			row{"status": "error", "reason": "timeout", "result_digest": digest(`"slow"`)}},
		{"odd members", "PostToolUse", `"tool_name":` + long + `,"tool_use_id":7,"tool_input":[NaN],"duration_ms":1e99`,
			row{"tool": digest(long), "rpc_id": "7", "args_digest": "undigestible:ValueError", "ms": nil}},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, Recorder{}, strings.NewReader(payload(c.event, c.members)), c.want) })
	}
}

func TestEncodings(t *testing.T) {
	text := payload("BeforeTool", `"tool_name":"検"`)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, input := range []string{"\ufeff" + text + "\r\n", wide} {
		expect(t, Recorder{}, strings.NewReader(input), row{"tool": "検"})
	}
}

func TestRawThatDoesNotFit(t *testing.T) {
	deep := strings.Repeat("[", canon.MaxDepth) + strings.Repeat("]", canon.MaxDepth)
	expect(t, Recorder{Raw: true}, strings.NewReader(payload("postToolUse", `"tool_output":"`+deep+`"`)),
		row{"result_digest": digest(deep), "result": nil, "raw_omitted": "too large or too deep for a row"})
}

func TestUnread(t *testing.T) {
	unread := func(text, reason string) row {
		return row{"evt": "frame_unread", "bytes": len(text), "digest": canon.DigestBytes([]byte(text)), "reason": reason}
	}
	for _, text := range []string{"", "{", "[]", "{}", payload("PreToolUse", "\"a\":\"\xff\"")} {
		expect(t, Recorder{}, strings.NewReader(text), unread(text, "unparsed"))
	}
	text := payload("PreToolUse", `"a":1`)
	expect(t, Recorder{MaxSize: 8}, strings.NewReader(text), unread(text, "oversize"))
	expect(t, Recorder{MaxSize: int64(len(text))}, strings.NewReader(text), row{"evt": "tool_call_begin"})
	expect(t, Recorder{}, io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("gone"))), unread(text, "read_failed"))
}
