package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errCap       = errors.New("the call cap was reached")
	errGone      = errors.New("the connection had ended")
	errPagesLoop = errors.New("its pages go round in a loop")

	rateLimited = regexp.MustCompile(`(?i)\b429\b|\brate|too many requests`)
)

// An answer is what a tool said: items, or a refusal.
type answer struct {
	items   []string
	refused bool
	text    string
}

// call returns an error if the tool gave no answer to judge by.
func (p *prober) call(ctx context.Context, tool string, args map[string]any) (answer, error) {
	const retries = 3
	for try := 0; ; try++ {
		got, err := p.callOnce(ctx, tool, args)
		switch {
		case err != nil || !got.refused || !rateLimited.MatchString(got.text):
			return got, err
		case try == retries:
			return got, fmt.Errorf("it is rate-limited: %s", got.text)
		case p.report.Calls < p.MaxCalls:
			select {
			case <-time.After(p.backoff << try):
			case <-ctx.Done():
			}
		}
	}
}

func (p *prober) callOnce(ctx context.Context, tool string, args map[string]any) (answer, error) {
	if p.report.Calls >= p.MaxCalls {
		p.report.CapHit = true
		return answer{}, errCap
	}
	if p.gone || ctx.Err() != nil {
		return answer{}, errGone
	}
	p.report.Calls++
	var result *mcp.CallToolResult
	err := p.inTime(ctx, func(ctx context.Context) (err error) {
		result, err = p.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
		return err
	})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && !errors.Is(err, mcp.ErrConnectionClosed) {
		return answer{refused: true, text: refusal.Message}, nil
	}
	if err != nil {
		p.gone = errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, io.EOF)
		return answer{}, fmt.Errorf("a call failed: %w", err)
	}
	return answer{itemsOf(result), result.IsError, textOf(result)}, nil
}

// inTime runs requests within the time-out.
func (p *prober) inTime(ctx context.Context, requests func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	// A context does not end a write to a server that has stopped reading.
	finished, hangUp := make(chan struct{}), p.hangUp
	defer close(finished)
	defer context.AfterFunc(limited, func() {
		select {
		case <-finished:
		case <-time.After(grace):
			hangUp()
		}
	})()
	err := requests(limited)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %v (--timeout)", p.Timeout)
	}
	return err
}
