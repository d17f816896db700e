package hostside

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// A process is go-plugin's runner.Runner. Its own would give the plugin the
// host's standard input, drop what the plugin prints to its own descriptors, and
// wait for ever if a child of the plugin kept those open.
type process struct {
	cmd     *exec.Cmd
	kill    func()
	sockets string // their folder

	stdout, stderr, log io.Writer
	connected           atomic.Bool

	lifeline  *os.File // never written to: when it closes, the host is gone
	handshake io.ReadCloser
	relaying  sync.WaitGroup

	exited chan struct{}
	err    error // from Wait, once exited
}

func newProcess(path string, env []string) *process {
	ctx, kill := context.WithCancel(context.Background())
	p := &process{cmd: exec.CommandContext(ctx, path), kill: kill, exited: make(chan struct{})}
	p.cmd.Env = env
	DieWithHost(p.cmd)
	return p
}

// prepare takes what go-plugin wants the plugin to have.
func (p *process) prepare(env []string, sockets string) {
	p.cmd.Env, p.sockets = append(p.cmd.Env, env...), sockets
}

func (p *process) Start(context.Context) error {
	watched, lifeline, err1 := os.Pipe()
	stdout, stdoutEnd, err2 := os.Pipe()
	stderr, stderrEnd, err3 := os.Pipe()
	defer closeAll(watched, stdoutEnd, stderrEnd)
	defer wire.GiveLifeline(p.cmd, watched)()
	p.lifeline, p.cmd.Stdout, p.cmd.Stderr = lifeline, stdoutEnd, stderrEnd
	err := errors.Join(err1, err2, err3)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		closeAll(stdout, stderr)
		return err
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.exited)
	}()
	handshake, toGoPlugin := io.Pipe()
	p.handshake = handshake
	p.relay(stdout, func(from *tailPipe) { relayStdout(from, toGoPlugin, p.stdout) })
	p.relay(stderr, func(from *tailPipe) { relayStderr(from, &p.connected, p.stderr, p.log) })
	return nil
}

func (p *process) relay(file *os.File, carry func(*tailPipe)) {
	pipe, done := &tailPipe{file: file}, make(chan struct{})
	p.relaying.Go(func() {
		defer close(done)
		defer file.Close()
		carry(pipe)
	})
	go func() {
		<-p.exited
		pipe.end(done)
	}()
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // harmless if it is nil or closed
	}
}

func (p *process) started() bool { return p.cmd.Process != nil }

// fate says how the process ended, if it has or is about to.
func (p *process) fate() string {
	select {
	case <-p.exited:
		return " (" + p.cmd.ProcessState.String() + ")"
	case <-time.After(200 * time.Millisecond):
		return ""
	}
}

// release frees what the process held, once it has ended.
func (p *process) release() {
	p.kill()
	closeAll(p.lifeline)
	p.relaying.Wait()
	_ = os.RemoveAll(p.sockets)
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return p.err
}

func (p *process) Kill(context.Context) error {
	p.kill()
	return nil
}

func (p *process) ID() string {
	if !p.started() {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.handshake }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

// PluginToHost refuses an address that is not on this machine.
func (p *process) PluginToHost(network, address string) (string, string, error) {
	if at, err := netip.ParseAddrPort(address); network != "unix" && (err != nil || !at.Addr().IsLoopback()) {
		return "", "", errors.New("the plugin's address is not local")
	}
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
