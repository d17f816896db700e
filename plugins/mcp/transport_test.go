package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
}

const appendEmpty = `{"name":"ledger_append","arguments":{"record":{}}}`

func TestLinesThatAreNearlyMessages(t *testing.T) {
	inNewFolder(t)
	for line, want := range map[string]string{
		strings.TrimSpace(request(1, "tools/call", appendEmpty)) + request(2, "ping", "{}"):   `"id":null,"error":{"code":-32700`,
		request(3, "tools/call", `{"name":"ledger_append","arguments":{"record":{"a":NaN}}}`): `"id":3,"error":{"code":-32700`,
		`{"id":"four","method":"ping"}`: `"id":"four","error":{"code":-32600`,
	} {
		if out := serveText(t, greeting+line); !strings.Contains(out, want) || strings.Count(out, "\n") != 2 {
			t.Errorf("%s gave %s", line, out)
		}
	}
}

func TestRequestsThatShareAnIDAreAllAnswered(t *testing.T) {
	inNewFolder(t)
	out := serveText(t, greeting+strings.Repeat(request(1, "tools/list", "{}")+request(1, "tools/call", appendEmpty), 50))
	if got := strings.Count(out, `"id":1,"result"`); got != 100 {
		t.Errorf("%d answers to 100 requests", got)
	}
	verified(t, "agent.log.jsonl", 50)
}

func TestASubscriptionDoesNotOutliveTheInput(t *testing.T) {
	inNewFolder(t)
	out := serveText(t, request(1, "subscriptions/listen", `{"notifications":{"toolsListChanged":true},"_meta":{`+
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},`+
		`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}}`))
	if !strings.Contains(out, `"id":1,"result"`) {
		t.Errorf("got %s", out)
	}
}

func TestReadingGoesOnAfterALongLine(t *testing.T) {
	in := bufio.NewReaderSize(strings.NewReader(strings.Repeat("x", 100)+"\nnext\n"), 16)
	line, err := readLine(in, 50)
	if _, ok := errors.AsType[*badLine](err); !ok || line != nil {
		t.Errorf("got %q, %v", line, err)
	}
	if line, err := readLine(in, 50); string(line) != "next\n" || err != nil {
		t.Errorf("then got %q, %v", line, err)
	}
}
