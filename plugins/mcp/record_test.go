package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheRecordQuotesNoArgument(t *testing.T) {
	inNewFolder(t)
	if err := os.MkdirAll("ledgers/secret-folder.jsonl", 0o700); err != nil {
		t.Fatal(err)
	}
	steps := []step{
		{"ledger_prove_my_conduct", `{"namespace":"secret","events":[]}`, "!secret.jsonl"},
		{"ledger_declare_break", `{"namespace":"secret","reason":"secret"}`, "!secret.jsonl"},
		logTo("secret-folder", "!secret-folder.jsonl"),
		{"ledger_append", `{"record":{"secret":1,"secret":2}}`, "!secret"},
		{"ledger_append", `{"record":{},"secret":1}`, "!schema"},
		{"unknown", `{"a":"secret"}`, "!unknown tool"},
	}
	play(t, steps)
	record := verified(t, "arcaeon.calls.jsonl", int64(len(steps)))
	if strings.Contains(record, "secret") || strings.Count(record, `"ok": false, "error": "`) != len(steps) {
		t.Errorf("the call record is:\n%s", record)
	}
}

func TestCallsThatReachNoToolAreRecorded(t *testing.T) {
	inNewFolder(t)
	serveText(t, request(1, "tools/call", `{"name":"ledger_append","arguments":{"record":{"q":"é"}}}`)+greeting+
		request(2, "tools/call", `{"name":7,"arguments":{"a":"secret"}}`)+
		request(3, "tools/call", `{"name":"arcaeon_status"}`)+
		request(4, "tools/call", `null`))
	record := verified(t, "arcaeon.calls.jsonl", 4)
	early, _, _ := strings.Cut(record, "\n")
	if !strings.Contains(early, `"tool": "ledger_append"`) || !strings.Contains(early, `"args_digest": "6c995b46`) ||
		strings.Count(record, `"ok": false`) != 3 || strings.Contains(record, "secret") {
		t.Errorf("the call record is:\n%s", record)
	}
}

func TestARefusalThatCannotBeRecordedSaysSo(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_CALL_RECORD", ".")
	if out := serveText(t, greeting+request(1, "tools/call", `{"name":7}`)); !strings.Contains(out, "unrecorded") || !strings.Contains(out, "-32602") {
		t.Errorf("got %s", out)
	}
}
