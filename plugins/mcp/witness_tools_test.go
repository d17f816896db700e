package main

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
)

// withWitness points the tools at a witness on loopback.
func withWitness(t *testing.T) *hostedtest.Witness {
	w := hostedtest.Start()
	t.Cleanup(w.Close)
	t.Setenv(hosted.URLVariable, w.URL)
	t.Setenv(hosted.KeyVariable, hostedtest.Key)
	return w
}

func TestWitnessTools(t *testing.T) {
	inNewFolder(t)
	w := withWitness(t)
	const head = `{"namespace":"private-name","rows":2,"chain":"0123abcd"}`
	w.Next("/api/pin", hostedtest.Faults["html"], hostedtest.Faults["echo-key"], hostedtest.Answer(403, `{"error": "not private-name"}`))
	play(t, []step{
		{"witness_renew", head, `!"reason":"no_head_to_renew"`},
		{"witness_pin", head, `!{"ok":false,"status":200`},
		{"witness_pin", head, `!redacted`},
		{"witness_pin", head, `!"status":403`},
		{"witness_pin", head, `{"ok":true,"status":201,"endpoint":"` + w.URL + `/api/pin"`},
		{"witness_renew", head, `"seq":2`},
		{"witness_pin", `{"namespace":"a","rows":1.5,"chain":"0123abcd"}`, "!whole number"},
		{"witness_pin", `{"namespace":"a","rows":"1","chain":"0123abcd"}`, "!JSON integer"},
		{"arcaeon_status", `{}`, `"paid_tools":["witness_pin","witness_renew"],"key_present":true`},
	})
	t.Setenv(hosted.KeyVariable, " ")
	play(t, []step{{"witness_pin", head, "!set ARCAEON_KEY"}})

	record := verified(t, "arcaeon.calls.jsonl", 10)
	if strings.Count(record, `"ok": false`) != 7 || strings.Contains(record, "private-name") || len(w.Requests()) != 6 {
		t.Errorf("the record, or the number of requests, is wrong:\n%s", record)
	}
}
