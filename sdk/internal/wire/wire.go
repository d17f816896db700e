// Package wire is the protocol between the host and a plugin, and what both
// ends must agree on to speak it.
package wire

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Protocol is the version of wire.proto and of the manifest.
const Protocol = 1

// Handshake tells a plugin that a host started it. It is no secret.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: Protocol, MagicCookieKey: "ARCAEON_PLUGIN", MagicCookieValue: "started by the host"}

// LogLevel returns the level that ARCAEON_LOG asks for. Any value that is not
// the name of a level, such as 1, means debug.
func LogLevel() hclog.Level {
	setting := os.Getenv("ARCAEON_LOG")
	if setting == "" || setting == "0" {
		return hclog.Off
	}
	return cmp.Or(hclog.LevelFromString(setting), hclog.Debug)
}

// Name is the one entry of the plugin set.
const Name = "arcaeon"

// Grace is how long a plugin has to stop once it is asked to.
const Grace = 2 * time.Second

// MaxChunk is the most of a standard stream that one message carries.
const MaxChunk = 256 << 10

// Fixed windows and larger buffers let a stream run at full speed at once.
const (
	window = 4 << 20
	buffer = 128 << 10
)

// NewServer returns the gRPC server of either end.
func NewServer(opts []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(opts,
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
		grpc.ReadBufferSize(buffer), grpc.WriteBufferSize(buffer))...)
}

// DialOptions returns the options of either end's client.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithReadBufferSize(buffer), grpc.WithWriteBufferSize(buffer),
		grpc.WithIdleTimeout(0), // the sockets are unlinked, so there is no reconnecting
	}
}

// A Link is what the host gets from go-plugin.
type Link struct {
	Plugin PluginClient
	Broker *plugin.GRPCBroker
}

// Set returns go-plugin's view of the protocol. newServer is nil in the host.
func Set(newServer func(*plugin.GRPCBroker) PluginServer) map[int]plugin.PluginSet {
	return map[int]plugin.PluginSet{Protocol: {Name: &adapter{newServer: newServer}}}
}

type adapter struct {
	plugin.NetRPCUnsupportedPlugin
	newServer func(*plugin.GRPCBroker) PluginServer
}

func (a *adapter) GRPCServer(broker *plugin.GRPCBroker, s *grpc.Server) error {
	RegisterPluginServer(s, a.newServer(broker))
	return nil
}

func (a *adapter) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return Link{NewPluginClient(conn), broker}, nil
}

// Bytes converts strings for the wire.
func Bytes(texts []string) [][]byte {
	all := make([][]byte, len(texts))
	for i, text := range texts {
		all[i] = []byte(text)
	}
	return all
}

// Strings undoes Bytes.
func Strings(all [][]byte) []string {
	texts := make([]string, len(all))
	for i, b := range all {
		texts[i] = string(b)
	}
	return texts
}

// A UsageError is a fault in what was asked for.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Forwarded ends a verb that wants the host to run Args in its place.
type Forwarded struct{ Args []string }

func (*Forwarded) Error() string { return "forwarded to another verb" }

// Fail converts an error, which may be nil, for the wire.
func Fail(err error) *Failure {
	if err == nil {
		return nil
	}
	f := &Failure{Message: []byte(err.Error())}
	if _, ok := errors.AsType[*UsageError](err); ok {
		f.Kind = Failure_USAGE
	} else if forward, ok := errors.AsType[*Forwarded](err); ok {
		f.Kind, f.Args = Failure_FORWARD, Bytes(forward.Args)
	}
	return f
}

// Err undoes Fail.
func (f *Failure) Err() error {
	switch {
	case f == nil:
		return nil
	case f.Kind == Failure_USAGE:
		return &UsageError{string(f.Message)}
	case f.Kind == Failure_FORWARD:
		return &Forwarded{Strings(f.Args)}
	}
	return errors.New(string(f.Message))
}
