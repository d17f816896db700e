package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

type callRow struct {
	Op     string `json:"op"`
	Tool   string `json:"tool"`
	Time   string `json:"ts"`
	Digest string `json:"args_digest"`
	Alg    string `json:"args_digest_alg"`
	Bytes  int    `json:"args_bytes"`
	OK     bool   `json:"ok"`
	Error  string `json:"error,omitempty"`
}

// recordCalls writes a row for every tool call, of a known tool or not, after
// the work and before the answer.
func (s *server) recordCalls(next mcp.MethodHandler) mcp.MethodHandler {
	known := tools()
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		call, isCall := request.(*mcp.CallToolRequest)
		if !isCall || call.Params == nil {
			return result, err
		}
		failure := err
		if answer, ok := result.(*mcp.CallToolResult); ok && answer != nil && err == nil {
			failure = answer.GetError()
		}
		var t tool
		if i := slices.IndexFunc(known, func(t tool) bool { return t.name == call.Params.Name }); i >= 0 {
			t = known[i]
		}
		args := dump(t.withDefaults(call.Params.Arguments))
		_, unrecorded := s.writer(s.calls).Append(callRow{
			Op: "tool_call", Tool: fmt.Sprintf("%.200s", call.Params.Name), Time: time.Now().UTC().Format("2006-01-02T15:04:05.000000-07:00"),
			Digest: fmt.Sprintf("%x", sha256.Sum256(args)), Alg: "sha256", Bytes: len(args), OK: failure == nil, Error: withoutArguments(failure),
		})
		if unrecorded == nil {
			return result, err
		}
		refusal := new(mcp.CallToolResult)
		refusal.SetError(errors.Join(fmt.Errorf("the tool ran unrecorded, so do not just repeat the call: %w", unrecorded), failure))
		return refusal, nil
	}
}

// dump returns the text that a call record hashes. It differs from json-c14n in
// that non-ASCII is escaped.
func dump(args []byte) []byte {
	doc, err := canon.Parse(args)
	if err != nil {
		return args // too deep to have a canonical form
	}
	return canon.Form{Compact: true, ASCII: true}.Append(nil, doc.Root())
}

// withoutArguments spells an error for the record, which must not quote a row.
func withoutArguments(err error) string {
	if _, ok := errors.AsType[*ledger.RowError](err); ok {
		return "the row was refused"
	}
	if _, ok := errors.AsType[verdict.Refusal](err); ok {
		return "there is no break that can be declared"
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("%.2000s", err.Error())
}
