package sdk

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// A sender lets several goroutines share the stream to the host.
type sender struct {
	mu     sync.Mutex
	stream wire.Plugin_RunServer
}

func (s *sender) send(message *wire.Output) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stream.Send(message)
}

func (s *sender) write(p []byte, wrap func([]byte) *wire.Output) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for chunk := range slices.Chunk(p, wire.MaxChunk) {
		if err := s.stream.Send(wrap(chunk)); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

type stdout struct{ *sender }

func (w stdout) Write(p []byte) (int, error) {
	return w.write(p, func(b []byte) *wire.Output { return &wire.Output{Kind: &wire.Output_Stdout{Stdout: b}} })
}

type stderr struct{ *sender }

func (w stderr) Write(p []byte) (int, error) {
	return w.write(p, func(b []byte) *wire.Output { return &wire.Output{Kind: &wire.Output_Stderr{Stderr: b}} })
}

// stdin asks for the host's standard input only when it is first read, so a
// verb that ignores it leaves it for the next command. An interrupt ends a Read.
type stdin struct {
	ctx    context.Context
	out    *sender
	chunks chan []byte
	end    error // why chunks was closed
	unread []byte
}

func (r *stdin) Read(p []byte) (int, error) {
	if err := r.fill(); err != nil {
		return 0, err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// WriteTo spares io.Copy a copy, and its small buffer.
func (r *stdin) WriteTo(w io.Writer) (total int64, err error) {
	for err == nil {
		if err = r.fill(); errors.Is(err, io.EOF) {
			return total, nil
		} else if err == nil {
			var n int
			n, err = w.Write(r.unread)
			r.unread, total = r.unread[n:], total+int64(n)
		}
	}
	return total, err
}

func (r *stdin) fill() error {
	if r.chunks == nil {
		r.chunks = make(chan []byte, 1)
		go r.receive()
	}
	for len(r.unread) == 0 {
		select {
		case chunk, open := <-r.chunks:
			if r.unread = chunk; !open {
				return r.end
			}
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
	return nil
}

func (r *stdin) receive() {
	defer close(r.chunks)
	for r.end = r.out.send(&wire.Output{Kind: &wire.Output_WantStdin{WantStdin: &wire.Empty{}}}); r.end == nil; {
		var in *wire.Input
		if in, r.end = r.out.stream.Recv(); r.end != nil {
			return
		}
		if failure, ok := in.Kind.(*wire.Input_StdinError); ok {
			r.end = errors.New(string(failure.StdinError))
			return
		}
		select {
		case r.chunks <- in.GetStdin():
		case <-r.ctx.Done():
			r.end = r.ctx.Err()
		}
	}
}
