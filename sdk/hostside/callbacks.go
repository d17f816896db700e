package hostside

import (
	"context"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// callbacks serves an sdk.Host to a plugin.
type callbacks struct {
	wire.UnimplementedHostServer
	host sdk.Host
}

func (c callbacks) Append(ctx context.Context, req *wire.AppendRequest) (*wire.AppendReply, error) {
	chains, err := c.host.Append(ctx, string(req.Path), req.Rows...)
	return &wire.AppendReply{Chains: chains, Failure: wire.Fail(err)}, nil
}

func (c callbacks) Verify(ctx context.Context, req *wire.VerifyRequest) (*wire.VerifyReply, error) {
	report, err := c.host.Verify(ctx, string(req.Path), req.Strict)
	reply := &wire.VerifyReply{Failure: wire.Fail(err)}
	if err == nil {
		reply.Report = report.JSON
	}
	return reply, nil
}

func (c callbacks) Run(ctx context.Context, req *wire.RunRequest) (*wire.RunReply, error) {
	result, err := c.host.Run(ctx, req.Stdin, wire.Strings(req.Args)...)
	reply := &wire.RunReply{Failure: wire.Fail(err)}
	if err == nil {
		reply.Exit, reply.Stdout, reply.Stderr = int32(result.Exit), result.Stdout, result.Stderr
	}
	return reply, nil
}

func (c callbacks) Ask(ctx context.Context, q *wire.Question) (*wire.Answer, error) {
	reply, err := c.host.Ask(ctx, q.Service, q.Request)
	return &wire.Answer{Reply: reply, Failure: wire.Fail(err)}, nil
}
