package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// A server holds the absolute paths that its tools work on.
type server struct {
	ledger, namespaces, calls string

	stderr  io.Writer
	writers sync.Map
}

func newServer(c *sdk.Call) (*server, error) {
	main, err := filepath.Abs(cmp.Or(c.Flag("log"), os.Getenv("ARCAEON_LEDGER_LOG"), "agent.log.jsonl"))
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(main); err == nil {
		main = resolved
	}
	s, beside := &server{ledger: main, stderr: c.Stderr}, filepath.Dir(main)
	if s.namespaces, err = filepath.Abs(cmp.Or(c.Flag("ns-dir"), os.Getenv("ARCAEON_LEDGER_NS_DIR"), filepath.Join(beside, "ledgers"))); err != nil {
		return nil, err
	}
	if s.calls, err = filepath.Abs(cmp.Or(os.Getenv("ARCAEON_CALL_RECORD"), filepath.Join(beside, "arcaeon.calls.jsonl"))); err != nil {
		return nil, err
	}
	if s.isCallRecord(main) {
		return nil, sdk.Usagef("the ledger and the call record are one file, so the agent could forge the record; move one")
	}
	return s, nil
}

func (s *server) isCallRecord(path string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(s.calls)
	return path == s.calls || errA == nil && errB == nil && os.SameFile(a, b)
}

// writer returns the one Writer of a ledger, which remembers where it ends.
func (s *server) writer(path string) *ledger.Writer {
	w := ledger.NewWriter(path)
	w.Warn = func(message string) { fmt.Fprintln(s.stderr, "arcaeon mcp: warning:", strconv.QuoteToGraphic(message)) }
	kept, _ := s.writers.LoadOrStore(path, w)
	return kept.(*ledger.Writer)
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	protocol := mcp.NewServer(&mcp.Implementation{Name: "arcaeon", Version: version}, nil)
	for _, t := range tools() {
		described, err := t.describe()
		if err != nil {
			return err
		}
		protocol.AddTool(described, t.handler(s))
	}
	protocol.AddReceivingMiddleware(s.recordCalls)
	return protocol.Run(ctx, newTransport(in, out))
}
