package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestPeerTextIsVerifiedAsSent(t *testing.T) {
	inNewFolder(t)
	play(t, []step{{"ledger_append", `{"record":{"a":"\ufffd"}}`, `"ok":true`}})
	honest := fmt.Sprintf(`{"jsonl_text":%+q}`, verified(t, "agent.log.jsonl", 1))
	play(t, []step{
		{"ledger_verify_peer_ledger", honest, `{"ok":true`},
		{"ledger_verify_peer_ledger", strings.Replace(honest, `\ufffd`, `\ud800`, 1), `{"ok":false`},
		{"ledger_verify_peer_ledger", strings.Replace(honest, `\ufffd`, "\xff", 1), `{"ok":false`},
	})
}

func TestNothingIsRepaired(t *testing.T) {
	inNewFolder(t)
	play(t, []step{
		{"ledger_append", `{"record":{"a":"\udc00"}}`, "!lone surrogate"},
		{"ledger_append", "{\"record\":{\"a\":\"\xff\"}}", "!UTF-8"},
		{"ledger_append", `{"record":{"a":1},"record":{"a":2}}`, "!repeated"},
		{"ledger_verify", `{"strict":true,"strict":false}`, "!repeated"},
		{"ledger_verify", `{}`, `{"ok":null`},
	})
}

func TestAnUnreadableLedgerIsNeitherPassedNorFailed(t *testing.T) {
	inNewFolder(t)
	if err := os.Mkdir("agent.log.jsonl", 0o700); err != nil {
		t.Fatal(err)
	}
	play(t, []step{
		{"ledger_verify", `{"strict":true}`, `{"ok":null,"verdict":"COULD NOT LOOK"`},
		{"ledger_append", `{"record":{}}`, "!agent.log.jsonl"},
	})
}
