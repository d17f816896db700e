// Package hostside starts plugins and talks to them. It is for the arcaeon host,
// which cannot import the protocol; the author of a plugin has no use for it.
package hostside

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// Grace is how long a plugin has to stop before it is killed.
const Grace = wire.Grace

// A Config says how to start a plugin.
type Config struct {
	Name           string
	Path           string   // of its executable, whose hash the caller has checked
	Env            []string // all that it gets
	Host           sdk.Host
	Stdout, Stderr io.Writer     // the latter also gets the log, if ARCAEON_LOG is set
	Timeout        time.Duration // for it to answer
}

// A Session is a running plugin.
type Session struct {
	name    string
	client  *plugin.Client
	process *process
	plugin  wire.PluginClient
	serving sync.RWMutex // read-locked by each callback that is running
}

// Start starts a plugin. Its errors, and those of a Session whose plugin fails,
// are one line for the user.
func Start(ctx context.Context, config Config) (*Session, error) {
	s := &Session{name: config.Name, process: newProcess(config.Path, config.Env)}
	s.process.stdout, s.process.stderr = outlet{new(sync.Mutex), config.Stdout}, outlet{new(sync.Mutex), config.Stderr}
	log := hclog.New(&hclog.LoggerOptions{Name: config.Name, Level: wire.LogLevel(), Output: s.process.stderr})
	s.process.log = log.StandardWriter(&hclog.StandardLoggerOptions{})
	s.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		VersionedPlugins: wire.Set(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  wire.DialOptions(),
		Logger:           log,
		SkipHostEnv:      true,
		// With a RunnerFunc, go-plugin puts the sockets in a folder of mode 0700.
		// On Windows it uses TCP, which anyone could connect to.
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		AutoMTLS:         runtime.GOOS == "windows",
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, folder string) (runner.Runner, error) {
			s.process.prepare(cmd.Env, folder)
			return s.process, nil
		},
	})

	// One limit covers the handshake and all that follows it, wherever it hangs.
	starting, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	keep := context.AfterFunc(starting, s.process.kill)
	err := s.connect(starting, config.Host)
	if keep() && err == nil {
		// Both connections are up, so not even a kill need leave the sockets behind.
		_ = os.RemoveAll(s.process.sockets)
		return s, nil
	}
	log.Error("start failed", "error", err)
	err = s.startFailure(err, errors.Is(starting.Err(), context.DeadlineExceeded), config.Timeout)
	s.process.kill()
	s.Close()
	return nil, cmp.Or(ctx.Err(), err)
}

// socketParent avoids a temporary folder so deep that a socket's path, which
// may have about 100 bytes, would not fit.
func socketParent() string {
	if len(os.TempDir()) > 60 && runtime.GOOS != "windows" {
		return "/tmp"
	}
	return ""
}

func (s *Session) connect(ctx context.Context, host sdk.Host) error {
	conn, err := s.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := conn.Dispense(wire.Name)
	if err != nil {
		return err
	}
	link := dispensed.(wire.Link)
	id := link.Broker.NextId()
	go link.Broker.AcceptAndServe(id, func(opts []grpc.ServerOption) *grpc.Server {
		server := wire.NewServer(append(opts, grpc.UnaryInterceptor(s.track)))
		wire.RegisterHostServer(server, callbacks{host: host})
		return server
	})
	s.plugin = link.Plugin
	s.process.connected.Store(true)
	_, err = s.plugin.Connect(ctx, &wire.ConnectRequest{BrokerId: id})
	return err
}

// track lets Close wait for a callback, which may be running another plugin.
func (s *Session) track(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	s.serving.RLock()
	defer s.serving.RUnlock()
	return handle(ctx, request)
}

func (s *Session) startFailure(err error, timedOut bool, limit time.Duration) error {
	switch {
	case timedOut:
		return s.failure(fmt.Sprintf("did not start within %v", limit))
	case !s.process.started():
		return fmt.Errorf("the plugin %s cannot be started: %w", s.name, err)
	case err != nil && strings.Contains(err.Error(), "API version"): // go-plugin has no type for it
		return fmt.Errorf("the plugin %s does not speak protocol %d; add a version built for this arcaeon", s.name, wire.Protocol)
	case err != nil && strings.Contains(err.Error(), "Unrecognized") && !strings.Contains(err.Error(), "Failed to read"):
		return s.failure("failed to start: it printed to stdout before sdk.Serve")
	}
	return s.failure("failed to start" + s.process.fate())
}

func (s *Session) failure(what string) error {
	return fmt.Errorf("the plugin %s %s; ARCAEON_LOG=debug shows more", s.name, what)
}

// lost explains a call that failed.
func (s *Session) lost(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.failure("crashed" + s.process.fate())
}

// Ask puts a request to one of the plugin's services.
func (s *Session) Ask(ctx context.Context, service string, request []byte) ([]byte, error) {
	answer, err := s.plugin.Ask(ctx, &wire.Question{Service: service, Request: request})
	if err != nil {
		return nil, s.lost(ctx)
	}
	if answer.Failure != nil { // as plain text: it is not the asking verb's usage error
		return nil, fmt.Errorf("the service %s failed: %s", service, answer.Failure.Message)
	}
	return answer.Reply, nil
}

// Close stops the plugin, and returns when it is gone.
func (s *Session) Close() {
	defer time.AfterFunc(Grace, s.process.kill).Stop()
	s.client.Kill()
	s.process.release()

	// Callbacks were cancelled with the connection, but a built-in verb runs on.
	idle := make(chan struct{})
	go func() {
		s.serving.Lock()
		defer s.serving.Unlock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(Grace + time.Second):
	}
}
