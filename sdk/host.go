package sdk

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// Host is what a plugin can ask of arcaeon. Relative paths start from the user's
// working folder, wherever the plugin has moved to. It is safe for concurrent
// use. It may gain methods, so a fake should embed the one in package sdktest.
type Host interface {
	// Append adds JSON objects to the ledger at path, all or none, and returns
	// their chains once they are on disk. A refused row gives a [*UsageError].
	Append(ctx context.Context, path string, rows ...[]byte) (chains []string, err error)

	// Verify checks the ledger at path. One that cannot be read is no error, but
	// a report whose verdict is CouldNotLook.
	Verify(ctx context.Context, path string, strict bool) (*Report, error)

	// Run runs "arcaeon args...", whether that is built in or from a plugin. A
	// verb that fails is no error: see Result.Exit.
	Run(ctx context.Context, stdin []byte, args ...string) (*Result, error)

	// Ask puts a request to the service of whichever plugin offers it.
	Ask(ctx context.Context, service string, request []byte) (reply []byte, err error)
}

// A Report is the result of verifying a ledger.
type Report struct {
	Verdict    Outcome `json:"verdict"`
	Rows       int64   `json:"rows"`
	FirstBreak string  `json:"first_break"` // such as "line 2: chain mismatch"
	Reason     string  `json:"reason"`      // why the verdict is CouldNotLook
	// JSON is the whole report, as "arcaeon verify" gives it.
	JSON []byte `json:"-"`
}

// A Result is what a verb left when it ended.
type Result struct {
	Exit           int
	Stdout, Stderr []byte
}

// remoteHost is the Host of a running plugin.
type remoteHost struct{ client wire.HostClient }

func (h remoteHost) Append(ctx context.Context, path string, rows ...[]byte) ([]string, error) {
	reply, err := h.client.Append(ctx, &wire.AppendRequest{Path: []byte(path), Rows: rows})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return reply.Chains, reply.Failure.Err()
}

func (h remoteHost) Verify(ctx context.Context, path string, strict bool) (*Report, error) {
	reply, err := h.client.Verify(ctx, &wire.VerifyRequest{Path: []byte(path), Strict: strict})
	if err == nil {
		err = reply.Failure.Err()
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	report := &Report{JSON: reply.Report}
	return report, json.Unmarshal(reply.Report, report)
}

func (h remoteHost) Run(ctx context.Context, stdin []byte, args ...string) (*Result, error) {
	reply, err := h.client.Run(ctx, &wire.RunRequest{Args: wire.Bytes(args), Stdin: stdin})
	if err == nil {
		err = reply.Failure.Err()
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &Result{int(reply.Exit), reply.Stdout, reply.Stderr}, nil
}

func (h remoteHost) Ask(ctx context.Context, service string, request []byte) ([]byte, error) {
	answer, err := h.client.Ask(ctx, &wire.Question{Service: service, Request: request})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return answer.Reply, answer.Failure.Err()
}
