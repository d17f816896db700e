package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/hosted"
)

// witnessTool returns a tool that posts a head to the hosted witness.
func witnessTool(name, description string, post func(*hosted.Client, context.Context, hosted.Head) (*hosted.Reply, error)) tool {
	return tool{
		name: name, paid: true,
		description: description + " It needs " + hosted.KeyVariable + ", uses up that key's allowance, may be published, and cannot be taken back.",
		parameters: []parameter{
			{"namespace", canon.String, "Names the ledger at the witness: up to 64 lower-case letters, digits and hyphens."},
			{"rows", canon.Number, "The ledger's row count, as ledger_prove_my_conduct gives it."},
			{"chain", canon.String, "The chain of its last row: that tool's head_hash."},
		},
		output: func() (*jsonschema.Schema, error) {
			return &jsonschema.Schema{Type: "object", Required: []string{"ok", "status", "endpoint", "pin"}, Properties: map[string]*jsonschema.Schema{
				"ok": {Type: "boolean"}, "status": {Type: "integer"}, "endpoint": {Type: "string"}, "pin": {Type: "object"},
			}}, nil
		},
		run: func(ctx context.Context, _ *server, args canon.Value) (any, error) {
			client, err := hosted.FromEnv()
			if err != nil {
				return nil, plainError(err.Error())
			}
			rows, _ := args.Get("rows").Int() // the client refuses the 0 of any other number
			reply, err := post(client, ctx, hosted.Head{Namespace: args.Get("namespace").Text(), Rows: rows, Chain: args.Get("chain").Text()})
			switch {
			case err == nil:
				return reply, nil
			case reply == nil:
				return nil, plainError(err.Error())
			}
			return nil, witnessError{reply}
		},
	}
}

// A witnessError is a request that pinned nothing for sure. Its text is the report.
type witnessError struct{ *hosted.Reply }

func (e witnessError) Error() string {
	text, _ := json.Marshal(e.Reply) // a Reply always marshals
	return string(text)
}

// kind is for the call record: the witness's own words may quote the arguments.
func (e witnessError) kind() string {
	if e.Status == 0 {
		return "the witness did not answer"
	}
	return fmt.Sprintf("the witness did not confirm the pin (HTTP %d)", e.Status)
}
