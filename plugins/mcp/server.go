package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// A server is what the tools share.
type server struct {
	paths
	host    sdk.Host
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

// serve offers tools until the input ends. Unless it is nil, calls gets a row
// for each call.
func (s *server) serve(ctx context.Context, c *sdk.Call, self *mcp.Implementation, tools []tool, calls *ledger.Writer) error {
	// With no changes to announce, a subscription ends at once. The transport
	// counts on that: it waits for the answer to every request.
	protocol := mcp.NewServer(self, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: false}},
	})
	record := &recorder{writer: calls, tools: map[string]tool{}}
	for _, t := range tools {
		described, err := t.describe()
		if err != nil {
			return err
		}
		protocol.AddTool(described, t.handler(s))
		record.tools[t.name] = t
	}
	answering := func(*jsonrpc.Request, *jsonrpc.Response) {}
	if calls != nil {
		protocol.AddReceivingMiddleware(record.dispatched)
		answering = record.answering
	}
	return protocol.Run(ctx, newTransport(c.Stdin, c.Stdout, answering))
}
