package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A transport carries one message a line. Unlike the SDK's own, it answers all
// that it has received before it reports the end of input, outlives a bad line,
// and hands over tool calls one at a time, so that they take effect in order.
type transport struct {
	in *bufio.Reader
	// answering sees the answer to each tool call before it is sent, and may change it.
	answering func(*jsonrpc.Request, *jsonrpc.Response)

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	pending map[jsonrpc.ID]*exchange

	closed chan struct{}
	close  func()
}

// An exchange is a request that the SDK has been given.
type exchange struct {
	request  *jsonrpc.Request
	answered chan struct{}
}

func isToolCall(request *jsonrpc.Request) bool { return request.Method == "tools/call" }

func newTransport(in io.Reader, out io.Writer, answering func(*jsonrpc.Request, *jsonrpc.Response)) *transport {
	t := &transport{
		in: bufio.NewReaderSize(in, 64<<10), out: out, answering: answering,
		pending: map[jsonrpc.ID]*exchange{}, closed: make(chan struct{}),
	}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	return t
}

func (t *transport) Connect(context.Context) (mcp.Connection, error) { return t, nil }
func (t *transport) SessionID() string                               { return "" }
func (t *transport) Close() error                                    { t.close(); return nil }

func (t *transport) Read(context.Context) (jsonrpc.Message, error) {
	for {
		message, err := readMessage(t.in)
		if bad, ok := errors.AsType[*badLine](err); ok {
			if err = t.writeLine(bad.answer()); err == nil {
				continue
			}
		}
		if err != nil {
			t.await(func(*jsonrpc.Request) bool { return true })
			return nil, err
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			t.admit(request)
		}
		return message, nil
	}
}

// admit notes a request as unanswered, once it is its turn. One that reuses an
// id waits too, or the SDK would drop it without a word.
func (t *transport) admit(request *jsonrpc.Request) {
	t.await(func(earlier *jsonrpc.Request) bool {
		return earlier.ID == request.ID || isToolCall(earlier) && isToolCall(request)
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending[request.ID] = &exchange{request, make(chan struct{})}
}

// await returns when the chosen requests are answered, or the transport is closed.
func (t *transport) await(chosen func(*jsonrpc.Request) bool) {
	t.mu.Lock()
	pending := slices.Collect(maps.Values(t.pending))
	t.mu.Unlock()
	for _, e := range pending {
		if chosen(e.request) {
			select {
			case <-e.answered:
			case <-t.closed:
			}
		}
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	if answer, ok := message.(*jsonrpc.Response); ok {
		t.mu.Lock()
		e := t.pending[answer.ID]
		t.mu.Unlock()
		if e != nil {
			defer t.finish(e)
			if isToolCall(e.request) {
				t.answering(e.request, answer)
			}
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return t.writeLine(line)
}

func (t *transport) finish(e *exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.pending, e.request.ID)
	close(e.answered)
}

func (t *transport) writeLine(line []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}
