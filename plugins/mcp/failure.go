package main

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A plainError quotes nothing that the caller sent, so the call record may keep it.
type plainError string

func (e plainError) Error() string { return string(e) }

// withoutArguments spells a failure for the call record. Any error but a
// plainError may quote a row, or a path made from a namespace, so only its kind
// is given.
func withoutArguments(err error) string {
	if plain, ok := errors.AsType[plainError](err); ok {
		return string(plain)
	}
	if failed, ok := errors.AsType[witnessError](err); ok {
		return failed.kind()
	}
	if _, ok := errors.AsType[*ledger.RowError](err); ok {
		return "the row was refused"
	}
	if _, ok := errors.AsType[verdict.Refusal](err); ok {
		return "there is no break that can be declared"
	}
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		return "could not look: " + string(gap.Reason)
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Sprintf("the request was refused with JSON-RPC error %d", refusal.Code)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	for _, known := range []error{ledger.ErrLocked, ledger.ErrNotRegular, distill.ErrHint, distill.ErrNotUTF8} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return "the call failed"
}
