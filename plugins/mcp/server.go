package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A server is what the tools share.
type server struct {
	paths
	stderr  io.Writer
	writers sync.Map
}

// writer returns the one Writer of a ledger, which remembers where it ends.
func (s *server) writer(path string) *ledger.Writer {
	w := ledger.NewWriter(path)
	w.Warn = func(message string) { fmt.Fprintln(s.stderr, "arcaeon mcp: warning:", strconv.QuoteToGraphic(message)) }
	kept, _ := s.writers.LoadOrStore(path, w)
	return kept.(*ledger.Writer)
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	// With no changes to announce, a subscription ends at once. The transport
	// counts on that: it waits for the answer to every request.
	protocol := mcp.NewServer(&mcp.Implementation{Name: "arcaeon", Version: version}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: false}},
	})
	record := &recorder{writer: s.writer(s.calls), tools: map[string]tool{}}
	for _, t := range tools() {
		described, err := t.describe()
		if err != nil {
			return err
		}
		protocol.AddTool(described, t.handler(s))
		record.tools[t.name] = t
	}
	protocol.AddReceivingMiddleware(record.dispatched)
	return protocol.Run(ctx, newTransport(in, out, record.answering))
}
