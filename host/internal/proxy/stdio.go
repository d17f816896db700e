package proxy

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/arcaeon-go/arcaeon/core/redact"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// exitCannotStart is what shells give for a command that cannot be run.
const exitCannotStart = 127

// stopWait is how long a server has between being asked to stop and being
// killed, and to fall silent after it exits. MCP clients give the proxy two seconds.
const stopWait = time.Second

// A Session is what both transports need.
type Session struct {
	Recorder *seam.Recorder
	Version  string
	Warn     func(message string)
}

// begin writes session_begin. what describes the server.
func (s Session) begin(what *seam.Row) {
	cwd, _ := os.Getwd()
	row := new(seam.Row).Text("adapter_version", s.Version).Text("ledger_backend", "arcaeon-go "+s.Version)
	s.Recorder.Begin(row.Join(what).Text("cwd", cwd).Int("pid", int64(os.Getpid())))
}

func (s Session) end(ending *seam.Ending) {
	if err := s.Recorder.End(ending); err != nil {
		s.Warn("the end of the session was not recorded: " + err.Error())
	}
}

// Stdio runs a server as a child, and relays its standard streams.
type Stdio struct {
	Session
	Command []string
	Env     []string
	// Grace is how long the server may go without answering, once the client has
	// gone, before it is stopped.
	Grace time.Duration

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run relays until the server ends or ctx is done, and returns the server's
// exit code. The server and all that it started are gone by then.
func (s Stdio) Run(ctx context.Context) (exit int) {
	safe, redactions := redact.Command(s.Command)
	s.begin(new(seam.Row).Texts("command", safe).Count("command_redactions", int64(redactions)).
		Text("command_digest", seam.TextsDigest(s.Command)))

	server, err := startChild(s.Command, s.Env, s.Stderr)
	if err != nil {
		message := fmt.Sprintf("%s cannot be started: %v", safe[0], err)
		s.Warn(message)
		ending := &seam.Ending{Reason: "spawn_failed"}
		ending.Outcome.Int("exit_code", exitCannotStart)
		ending.Counts.Text("error", message)
		s.end(ending)
		return exitCannotStart
	}

	r := &relay{recorder: s.Recorder, warn: s.Warn, client: clientOutput{to: s.Stdout, gone: make(chan struct{})}}
	inputEnded, outputEnded := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(inputEnded)
		r.toServer(s.Stdin, server.Stdin)
	}()
	go func() {
		defer close(outputEnded)
		r.toClient(server.Stdout)
	}()

	select {
	case <-server.Exited():
	case <-ctx.Done():
	case <-inputEnded:
	case <-r.client.gone:
	}
	_ = server.Stdin.Close()
	ending := &seam.Ending{Reason: "child_exit"}
	if !s.await(ctx, server.Exited(), r, s.Grace) {
		if ctx.Err() == nil {
			s.Warn(fmt.Sprintf("the session is over, but the server has neither answered nor ended for %v; stopping it (see --grace)", s.Grace))
			ending.Counts.Bool("stopped_by_proxy", true)
		}
		server.Stop(stopWait)
	}
	// Its last answers may still be in the pipe, or come from a child of its own.
	if !s.await(ctx, outputEnded, r, stopWait) {
		server.Stop(0)
		select {
		case <-outputEnded:
		case <-time.After(stopWait / 4):
		}
	}
	server.Release()

	if ctx.Err() != nil {
		ending.Reason = "interrupt"
	}
	select {
	case <-r.client.gone:
		r.errors.Add(1)
		s.Warn("some of the server's output did not reach the client: " + cause(r.client.err).Error())
	default:
	}
	code := server.code()
	ending.Outcome.Int("exit_code", int64(code))
	ending.Counts.Count("relay_errors", r.errors.Load())
	s.end(ending)
	if code < 0 {
		return 128 - code
	}
	return code
}

// await waits for done, and gives up when ctx is done or the server has been
// idle for patience. Time spent waiting for a slow client does not count, and
// a server that reports on an open call is not idle.
func (s Stdio) await(ctx context.Context, done <-chan struct{}, r *relay, patience time.Duration) bool {
	const tick = 20 * time.Millisecond
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	answered := s.Recorder.Answered()
	for idle := time.Duration(0); idle <= patience; {
		select {
		case <-done:
			return true
		case <-ctx.Done():
			return false
		case <-ticks.C:
		}
		if now := s.Recorder.Answered(); r.heard.Swap(false) && s.Recorder.Waiting() || now != answered {
			idle, answered = 0, now
		} else if !r.client.writing.Load() {
			idle += tick
		}
	}
	return false
}
