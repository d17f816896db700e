package probe

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/family"
)

const (
	// grace is how long a server has for each step of ending. All must fit in the
	// two seconds that an interrupted verb is given.
	grace      = 500 * time.Millisecond
	maxMessage = 64 << 20
)

// connect starts the server and opens a session, which stop ends.
func (p *prober) connect(ctx context.Context) (stop func(), err error) {
	// Newer protocols open with server/discover, at which older servers hang or
	// die. So that is tried only on one that has refused initialize.
	stop, refused, err := p.start(ctx, "2025-11-25")
	if refused {
		if stop, _, newer := p.start(ctx, ""); newer == nil {
			return stop, nil
		}
	}
	return stop, err
}

func (p *prober) start(ctx context.Context, protocol string) (stop func(), refused bool, err error) {
	var stderr tail
	cmd := exec.Command(p.Command[0], p.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = p.Dir, serverEnviron(), &stderr, grace
	server, err := family.Start(cmd)
	if err != nil {
		return nil, false, fmt.Errorf("the server did not start: %w", err)
	}
	messages := onlyMessages(server.Stdout)
	p.hangUp = func() { _ = errors.Join(server.Stdin.Close(), messages.Close()) }
	stop = func() {
		p.hangUp()
		select {
		case <-server.Exited():
		case <-time.After(grace):
			server.Stop(grace)
		}
		server.Release()
	}
	if err = p.open(ctx, &mcp.IOTransport{Reader: messages, Writer: server.Stdin, MaxLineLength: -1}, protocol); err == nil {
		return stop, false, nil
	}
	stop()
	_, refused = errors.AsType[*jsonrpc.Error](err)
	reason := fmt.Sprintf("%s; the server ended with %v", p.quote(err.Error()), cmd.ProcessState)
	if said := stderr.lastWords(); said != "" {
		reason += ", and last wrote: " + p.quote(said)
	}
	return nil, refused && !errors.Is(err, mcp.ErrConnectionClosed), errors.New(reason)
}

// open begins a session in which the server is offered nothing: no roots, no
// sampling and no elicitation.
func (p *prober) open(ctx context.Context, transport mcp.Transport, protocol string) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "mcp-vet-probe", Version: p.Version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	return p.inTime(ctx, func(ctx context.Context) (err error) {
		p.session, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
		return err
	})
}

// onlyMessages drops the banners and log lines that servers print among their
// messages. The SDK would end the session at the first.
func onlyMessages(output io.Reader) io.ReadCloser {
	messages, out := io.Pipe()
	go func() {
		var doc canon.Doc
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, maxMessage)
		for lines.Scan() {
			line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
			if doc.Parse(line) == nil && doc.Root().Get("jsonrpc").Kind() == canon.String {
				fmt.Fprintf(out, "%s\n", line) // once nobody reads, it is only drained
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			out.CloseWithError(fmt.Errorf("the server sent a line of over %d MiB", maxMessage>>20))
		}
		out.CloseWithError(cmp.Or(lines.Err(), io.EOF))
	}()
	return messages
}

// A tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 8 << 10
	if t.text = append(t.text, p...); len(t.text) > keep {
		t.text, t.cut = t.text[len(t.text)-keep:], true
	}
	return len(p), nil
}

// lastWords returns the line that names an error, if one does, or else the last.
func (t *tail) lastWords() string {
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	if t.cut {
		lines[0] = "" // it may hold half a credential, which no censor would know
	}
	for i := len(lines) - 1; i >= 0; i-- {
		if strings.Contains(lines[i], "Error: ") {
			return lines[i]
		}
	}
	return lines[len(lines)-1]
}
