package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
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

// A recorder writes a row for every tool call, after the work and before the
// answer. It counts on the transport to hand over one call at a time.
type recorder struct {
	writer *ledger.Writer
	tools  map[string]tool

	seen atomic.Bool // the current call has passed through dispatched
}

// dispatched is middleware that records the calls, of a known tool or not, that
// the SDK accepts.
func (r *recorder) dispatched(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		call, isCall := request.(*mcp.CallToolRequest)
		if !isCall || call.Params == nil {
			return result, err
		}
		r.seen.Store(true)
		failure := err
		if answer, ok := result.(*mcp.CallToolResult); ok && answer != nil && err == nil {
			failure = answer.GetError()
		}
		if unrecorded := r.write(call.Params.Name, call.Params.Arguments, failure); unrecorded != nil {
			unrecorded = fmt.Errorf("the tool ran unrecorded, so do not just repeat the call: %w", unrecorded)
			return r.tools[call.Params.Name].errorResult(errors.Join(unrecorded, failure)), nil
		}
		return result, err
	}
}

// answering records a call that the SDK turned down before any middleware: one
// that came before initialize, was cancelled, or has malformed params.
func (r *recorder) answering(call *jsonrpc.Request, answer *jsonrpc.Response) {
	if r.seen.Swap(false) {
		return
	}
	// Whatever cannot be read is recorded as absent.
	var params map[string]json.RawMessage
	var name string
	_ = json.Unmarshal(call.Params, &params)
	_ = json.Unmarshal(params["name"], &name)
	if unrecorded := r.write(name, params["arguments"], plainError("the request was refused before it reached a tool")); unrecorded != nil {
		answer.Error = errors.Join(answer.Error, fmt.Errorf("the call is unrecorded: %w", unrecorded))
	}
}

func (r *recorder) write(name string, given []byte, failure error) error {
	args := dump(r.tools[name].withDefaults(given))
	row := callRow{
		Op: "tool_call", Tool: fmt.Sprintf("%.200s", name), Time: time.Now().UTC().Format("2006-01-02T15:04:05.000000-07:00"),
		Digest: fmt.Sprintf("%x", sha256.Sum256(args)), Alg: "sha256", Bytes: len(args), OK: failure == nil,
	}
	if failure != nil {
		row.Error = withoutArguments(failure)
	}
	_, err := r.writer.Append(row)
	return err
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
