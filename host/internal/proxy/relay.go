package proxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

const readSize = 128 << 10

var newline = []byte("\n")

// A relay carries the lines of a stdio session.
type relay struct {
	recorder *seam.Recorder
	warn     func(string)
	client   clientOutput
	errors   atomic.Int64
	heard    atomic.Bool // the server has printed since this was last cleared
}

// toServer relays requests until the client's input ends. Those that have
// arrived together are recorded together.
func (r *relay) toServer(from io.Reader, to io.Writer) {
	out := bufio.NewWriterSize(to, readSize)
	buffer := make([]byte, readSize)
	held := []*request{newRequest(r.recorder)} // the complete ones, then the unfinished one
	for {
		n, err := from.Read(buffer)
		complete := 0
		for line := range bytes.Lines(buffer[:n]) {
			text, ended := bytes.CutSuffix(line, newline)
			if _, _ = held[complete].Write(text); ended {
				if complete++; complete == len(held) {
					held = append(held, newRequest(r.recorder))
				}
			}
		}
		failed := r.forward(held[:complete], newline, out)
		held[0], held[complete] = held[complete], held[0]
		if err != nil && failed == nil && held[0].frame.Size() > 0 {
			failed = r.forward(held[:1], nil, out)
		}
		unreadable := err != nil && !errors.Is(err, io.EOF)
		if unreadable {
			r.warn("the client's input could not be read: " + cause(err).Error())
		}
		if failed != nil || unreadable {
			r.errors.Add(1)
		}
		if failed != nil || err != nil {
			return
		}
	}
}

// forward records requests and then sends them on, each followed by end.
func (r *relay) forward(requests []*request, end []byte, out *bufio.Writer) error {
	var frames []*seam.Frame
	for _, req := range requests {
		if req.err == nil {
			frames = append(frames, req.frame)
		}
	}
	refused := r.recorder.Requests("", frames...).Refused
	for _, req := range requests {
		var refusal []byte
		if req.err != nil {
			r.warn("an oversize request could not be held for recording, and was refused: " + req.err.Error())
			refusal = r.recorder.Refusal(req.frame)
		} else if refused != nil {
			refusal, refused = refused[0], refused[1:]
		}
		if refusal != nil {
			r.client.inject(refusal)
		} else if _, err := io.Copy(out, req.content()); err != nil {
			return err
		} else {
			_, _ = out.Write(end) // an error comes back from Flush
		}
		req.reset()
	}
	return out.Flush()
}

// toClient relays the server's output as it comes, until it ends. It goes on
// recording after the client has gone.
func (r *relay) toClient(from io.Reader) {
	frame, buffer := r.recorder.NewFrame(), make([]byte, readSize)
	for {
		n, err := from.Read(buffer)
		for line := range bytes.Lines(buffer[:n]) {
			text, ended := bytes.CutSuffix(line, newline)
			if _, _ = frame.Write(text); ended {
				r.recorder.Answers("", frame)
				frame.Reset()
			}
		}
		if n > 0 {
			r.heard.Store(true)
			r.client.relay(buffer[:n])
		}
		if err != nil {
			r.recorder.Answers("", frame)
			return
		}
	}
}

// clientOutput is the proxy's stdout. It keeps the proxy's own answers from
// landing in the middle of one of the server's.
type clientOutput struct {
	to      io.Writer
	gone    chan struct{} // closed when a write fails, once err is set
	writing atomic.Bool

	mu      sync.Mutex
	midLine bool
	waiting []byte
	err     error
}

func (o *clientOutput) relay(p []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if end := bytes.IndexByte(p, '\n') + 1; end > 0 && len(o.waiting) > 0 {
		o.write(p[:end])
		o.write(o.waiting)
		p, o.waiting = p[end:], nil
	}
	o.write(p)
}

func (o *clientOutput) inject(answer []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(answer) > 0 {
		o.waiting = append(append(o.waiting, answer...), '\n')
	}
	if !o.midLine {
		o.write(o.waiting)
		o.waiting = nil
	}
}

func (o *clientOutput) write(p []byte) {
	if len(p) == 0 || o.err != nil {
		return
	}
	o.writing.Store(true)
	defer o.writing.Store(false)
	o.midLine = p[len(p)-1] != '\n'
	if _, o.err = o.to.Write(p); o.err != nil {
		close(o.gone)
	}
}
