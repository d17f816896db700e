package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// connect returns a session of the Go SDK's client with the verb.
func connect(t *testing.T) *mcp.ClientSession {
	t.Helper()
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		_, err := run(context.WithoutCancel(t.Context()), &sdk.Call{Stdin: stdin, Stdout: stdout, Stderr: io.Discard, Host: vetHost()})
		ended <- errors.Join(err, stdout.Close())
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(session.Close(), <-ended); err != nil {
			t.Error(err)
		}
	})
	return session
}

// fits holds a value against a schema as the client decoded it.
func fits(schema, value any) error {
	text, err := json.Marshal(schema)
	var typed jsonschema.Schema
	if err := errors.Join(err, json.Unmarshal(text, &typed)); err != nil {
		return err
	}
	resolved, err := typed.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func TestEveryToolFitsItsSchemas(t *testing.T) {
	inNewFolder(t)
	_, err := ledger.NewWriter("ledgers/edited.jsonl").AppendJSON([]byte(`{}`))
	edited := verified(t, "ledgers/edited.jsonl", 1) + "{}\n"
	if err := errors.Join(err, os.WriteFile("ledgers/edited.jsonl", []byte(edited), 0o600)); err != nil {
		t.Fatal(err)
	}
	arguments := map[string]map[string]any{
		"arcaeon_status":            {},
		"ledger_append":             {"record": map[string]any{"a": "b"}},
		"ledger_declare_break":      {"namespace": "edited", "reason": "by hand"},
		"ledger_prove_my_conduct":   {"namespace": "a", "events": []any{"x"}},
		"ledger_verify":             {"strict": true},
		"ledger_verify_peer_ledger": {"jsonl_text": edited},
		"vet_audit_verify":          {},
		"vet_grade":                 {"path": "a.py"},
		"vet_scan":                  {"path": "a.py"},
		"witness_pin":               {"namespace": "a", "rows": 1, "chain": "0123abcd"},
		"witness_renew":             {"namespace": "a", "rows": 1, "chain": "0123abcd"},
	}
	writeFiles(t, map[string]string{"a.py": "flawed"})
	withWitness(t)
	session := connect(t)
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != len(arguments) {
		t.Fatalf("listed %+v, %v", listed, err)
	}
	for _, tool := range listed.Tools {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.Name, Arguments: arguments[tool.Name]})
		if err != nil || result.IsError || len(result.Content) != 1 {
			t.Fatalf("%s gave %+v, %v", tool.Name, result, err)
		}
		var text any
		err = json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &text)
		if err := errors.Join(err, fits(tool.InputSchema, arguments[tool.Name]), fits(tool.OutputSchema, result.StructuredContent)); err != nil {
			t.Errorf("%s: %v", tool.Name, err)
		}
		if tool.Name == "vet_scan" {
			text = map[string]any{"result": []any{text}}
		}
		if !reflect.DeepEqual(text, result.StructuredContent) {
			t.Errorf("%s has the text %v beside %v", tool.Name, text, result.StructuredContent)
		}
		if hints := tool.Annotations; hints == nil || hints.DestructiveHint == nil || hints.OpenWorldHint == nil {
			t.Errorf("%s has the annotations %+v", tool.Name, hints)
		}
	}
	verified(t, "arcaeon.calls.jsonl", int64(len(arguments)))
}
