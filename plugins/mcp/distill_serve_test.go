package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/sdktest"
)

// distillAnswers returns the line that answers each call.
func distillAnswers(t *testing.T, calls ...string) []string {
	t.Helper()
	input := greeting
	for i, args := range calls {
		input += request(i, "tools/call", `{"name":"distill_tool_output","arguments":`+args+`}`)
	}
	got := sdktest.Run(t, plugin, sdktest.Command{Args: []string{"distill-serve"}, Stdin: strings.NewReader(input)})
	lines := strings.Split(strings.TrimSpace(got.Stdout), "\n")
	if got.Outcome != sdk.Done || len(lines) != 1+len(calls) || !strings.Contains(lines[0], `"name":"distill"`) {
		t.Fatalf("got %+v", got)
	}
	return lines[1:]
}

func TestDistillServe(t *testing.T) {
	inNewFolder(t)
	const digits = `{"z":123456789012345678901234567890,"a":1.0}`
	steps := [][2]string{
		{`{"tool_output":"secret"}`, `"truncated":false`},
		{`{"tool_output":` + digits + `}`, `"structuredContent":{"content":` + digits},
		{`{"tool_output":"a<b","query":null,"budget":5.0}`, `{\"content\":\"a\u003cb\",`},
		{`{"tool_output":null,"receipt":false}`, `"budget_tokens":2000,"receipt":null}`},
		{`{"tool_output":1,"timestamp":true}`, `"created_at":"`},
		{`{"tool_output":"` + strings.Repeat(`secret line\n`, 500) + `ERROR here\n` + strings.Repeat(`line\n`, 500) + `","budget":30,"fill":true}`, `ERROR here`},
		{`{}`, `{\"error\": \"tool_output must be given`},
		{`{"tool_output":"secret","budget":1.5}`, `{\"error\": \"budget must be a whole`},
		{`{"tool_output":"secret","budget":"9"}`, `{\"error\": \"budget must be a JSON integer`},
		{`{"tool_output":"secret","bugdet":9}`, `not in the tool's schema`},
		{`{"tool_output":"secret","schema_hint":"secret"}`, `{\"error\": \"the schema hint`},
		{`{"tool_output":"secret\ud800"}`, `"isError":true`},
	}
	var calls []string
	for _, step := range steps {
		calls = append(calls, step[0])
	}
	for i, line := range distillAnswers(t, calls...) {
		if !strings.Contains(line, steps[i][1]) || strings.Contains(line, "created_at") != strings.Contains(calls[i], "timestamp") {
			t.Errorf("%.100s\n got %s\nwant %s", calls[i], line, steps[i][1])
		}
	}
	record := verified(t, "distill.calls.jsonl", int64(len(steps)))
	if strings.Contains(record, "secret") || strings.Count(record, `"ok": false`) != 6 ||
		!strings.Contains(record, fmt.Sprintf("%x", sha256.Sum256([]byte(calls[0])))) {
		t.Errorf("the call record is:\n%s", record)
	}
	wantUsage(t, "distill-serve", "extra")
}

func TestDistillGivesNoContentUnrecorded(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_CALL_RECORD", ".")
	if got := distillAnswers(t, `{"tool_output":"secret"}`)[0]; !strings.Contains(got, `{\"error\": \"the tool ran unrecorded`) || strings.Contains(got, "secret") {
		t.Errorf("got %s", got)
	}
}
