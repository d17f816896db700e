package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// maxMessage leaves room around the longest row.
const maxMessage = ledger.MaxLine + 1<<20

// A transport carries one message a line. Unlike the SDK's own, it answers all
// that it has received before it reports the end of input, outlives a bad line,
// and hands over tool calls one at a time, so that they take effect in order.
type transport struct {
	in *bufio.Reader

	mu      sync.Mutex
	out     io.Writer
	pending map[jsonrpc.ID]chan struct{} // closed by the answer

	lastCall chan struct{} // that of the latest tool call
	closed   chan struct{}
	close    func()
}

func newTransport(in io.Reader, out io.Writer) *transport {
	t := &transport{
		in: bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), 64<<10), out: out,
		pending: map[jsonrpc.ID]chan struct{}{}, closed: make(chan struct{}),
	}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	return t
}

func (t *transport) Connect(context.Context) (mcp.Connection, error) { return t, nil }
func (t *transport) SessionID() string                               { return "" }
func (t *transport) Close() error                                    { t.close(); return nil }

func (t *transport) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, tooLong, err := t.readLine()
		if len(bytes.TrimSpace(line)) == 0 && !tooLong {
			if err != nil {
				t.drain()
				return nil, err
			}
			continue
		}
		message, fault := jsonrpc.DecodeMessage(line)
		switch {
		case tooLong:
			err = t.refuse(jsonrpc.CodeInvalidRequest, "the message is over 257 MiB")
		case fault != nil && !json.Valid(line):
			err = t.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		case fault != nil:
			err = t.refuse(jsonrpc.CodeInvalidRequest, "each line must be one JSON-RPC 2.0 message, and not a batch")
		default:
			t.admit(message)
			return message, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (t *transport) readLine() (line []byte, tooLong bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = t.in.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) > maxMessage; tooLong {
			line = nil
		} else {
			line = append(line, part...)
		}
	}
	return line, tooLong, err
}

// admit notes a request as unanswered, once it is its turn.
func (t *transport) admit(message jsonrpc.Message) {
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return
	}
	if request.Method == "tools/call" {
		t.await(t.lastCall, nil)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending[request.ID] != nil {
		return // the SDK refuses a second request with that id
	}
	if t.pending[request.ID] = make(chan struct{}); request.Method == "tools/call" {
		t.lastCall = t.pending[request.ID]
	}
}

func (t *transport) await(answered chan struct{}, giveUp <-chan struct{}) {
	if answered != nil {
		select {
		case <-answered:
		case <-t.closed:
		case <-giveUp:
		}
	}
}

// drain waits for every tool call. Other requests get a moment: a subscription
// is never answered.
func (t *transport) drain() {
	t.await(t.lastCall, nil)
	moment, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	t.mu.Lock()
	waiting := slices.Collect(maps.Values(t.pending))
	t.mu.Unlock()
	for _, answered := range waiting {
		t.await(answered, moment.Done())
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil {
		_, err = t.out.Write(append(line, '\n'))
	}
	if response, ok := message.(*jsonrpc.Response); ok && t.pending[response.ID] != nil {
		close(t.pending[response.ID])
		delete(t.pending, response.ID)
	}
	return err
}

func (t *transport) refuse(code int, why string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := fmt.Fprintf(t.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
	return err
}
