package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// callbacks is the sdk.Host of one running plugin.
type callbacks struct {
	h       *host
	writers sync.Map // by path, so that concurrent appends share a sync
}

func newCallbacks(h *host) *callbacks { return &callbacks{h: h} }

func (c *callbacks) Append(_ context.Context, path string, rows ...[]byte) ([]string, error) {
	w, _ := c.writers.LoadOrStore(path, c.h.env.NewWriter(path))
	chains, err := w.(*ledger.Writer).AppendAll(rows)
	if _, ok := errors.AsType[*ledger.RowError](err); ok {
		err = sdk.Usagef("%v", err)
	}
	return chains, err
}

func (c *callbacks) Verify(_ context.Context, path string, strict bool) (*sdk.Report, error) {
	text, err := json.Marshal(ledger.VerifyFile(path, ledger.Options{Strict: strict}))
	return &sdk.Report{JSON: text}, err // the plugin's end fills in the rest
}

func (c *callbacks) Run(ctx context.Context, stdin []byte, args ...string) (*sdk.Result, error) {
	if len(args) == 0 {
		return nil, errors.New("no verb was given to run")
	}
	var stdout, stderr captured
	next, err := c.h.nested(ctx, bytes.NewReader(stdin), &stdout, &stderr)
	if err != nil {
		return nil, err
	}
	exit := next.main(args)
	return &sdk.Result{Exit: exit, Stdout: stdout.bytes(), Stderr: stderr.bytes()}, nil
}

func (c *callbacks) Ask(ctx context.Context, service string, request []byte) ([]byte, error) {
	session, err := c.h.startService(ctx, service)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Ask(ctx, service, request)
}

// captured holds the output of a verb that a plugin runs.
type captured struct {
	mu   sync.Mutex
	data []byte
}

func (c *captured) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.data)+len(p) > 512<<20 {
		return 0, errors.New("a plugin can be handed 512 MiB of output at most")
	}
	c.data = append(c.data, p...)
	return len(p), nil
}

func (c *captured) bytes() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.data
}
