package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc/connectivity"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// server is the plugin's end of the protocol.
type server struct {
	wire.UnimplementedPluginServer
	plugin Plugin
	broker *plugin.GRPCBroker
	log    *slog.Logger
	// The process's own, which the host relays. go-plugin swaps them for pipes
	// that it mirrors with no guarantee of delivery.
	stdout, stderr *os.File
	host           Host // set by Connect, which the host finishes before any other call

	interrupted context.Context
	interrupt   func()
}

func newServer(p Plugin, broker *plugin.GRPCBroker, log *slog.Logger) *server {
	s := &server{plugin: p, broker: broker, log: log, stdout: os.Stdout, stderr: os.Stderr}
	s.interrupted, s.interrupt = context.WithCancel(context.Background())

	// These also reach a plugin directly, when they are sent to its process group.
	signals := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	go func() {
		<-signals
		s.interrupt()
		time.Sleep(wire.Grace)
		os.Exit(3)
	}()
	return s
}

func (s *server) Connect(ctx context.Context, req *wire.ConnectRequest) (*wire.Empty, error) {
	conn, err := s.broker.DialWithOptions(req.BrokerId, wire.DialOptions()...)
	if err != nil {
		return nil, err
	}
	for state := conn.GetState(); state != connectivity.Ready; state = conn.GetState() {
		if conn.Connect(); !conn.WaitForStateChange(ctx, state) {
			return nil, ctx.Err()
		}
	}
	os.Stdout, os.Stderr = s.stdout, s.stderr
	s.host = remoteHost{wire.NewHostClient(conn)}
	return &wire.Empty{}, nil
}

func (s *server) Interrupt(context.Context, *wire.Empty) (*wire.Empty, error) {
	s.interrupt()
	return &wire.Empty{}, nil
}

func (s *server) Run(stream wire.Plugin_RunServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(s.interrupted, cancel)()

	start, out := first.GetStart(), &sender{stream: stream}
	c := &Call{
		Args: wire.Strings(start.GetArgs()), Flags: map[string][]string{},
		Stdin: &stdin{ctx: ctx, out: out}, Stdout: stdout{out}, Stderr: stderr{out}, Host: s.host, Log: s.log,
	}
	for _, flag := range start.GetFlags() {
		c.Flags[flag.Name] = wire.Strings(flag.Values)
	}
	var outcome Outcome
	err = s.guard(func() (err error) {
		i := slices.IndexFunc(s.plugin.Verbs, func(v Verb) bool { return v.Name == start.GetVerb() && v.Run != nil })
		if i < 0 {
			return fmt.Errorf("the plugin %s has no verb %q; add it again", s.plugin.Name, start.GetVerb())
		}
		outcome, err = s.plugin.Verbs[i].Run(ctx, c)
		return cmp.Or(err, s.interrupted.Err()) // what was cut short is no success
	})
	return out.send(&wire.Output{Kind: &wire.Output_Result{Result: &wire.Result{Outcome: string(outcome), Failure: wire.Fail(err)}}})
}

func (s *server) Ask(ctx context.Context, q *wire.Question) (*wire.Answer, error) {
	var reply []byte
	err := s.guard(func() (err error) {
		i := slices.IndexFunc(s.plugin.Services, func(service Service) bool { return service.Name == q.Service && service.Serve != nil })
		if i < 0 {
			return fmt.Errorf("the plugin %s has no service %q; add it again", s.plugin.Name, q.Service)
		}
		reply, err = s.plugin.Services[i].Serve(ctx, s.host, q.Request)
		return err
	})
	return &wire.Answer{Reply: reply, Failure: wire.Fail(err)}, nil
}

// guard turns a panic into an error. The value may quote a user's data, so it
// goes only to the log.
func (s *server) guard(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			s.log.Error("panic", "value", value, "stack", string(debug.Stack()))
			err = errors.New("the plugin " + s.plugin.Name + " crashed; ARCAEON_LOG=debug shows where [internal_error]")
		}
	}()
	return run()
}
