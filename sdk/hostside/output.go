package hostside

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// An outlet lets a plugin's ordered stream and its own descriptors share the
// host's stdout and stderr.
type outlet struct {
	mu *sync.Mutex
	to io.Writer
}

func (o outlet) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.to.Write(p)
}

// A tailPipe reads a pipe from the plugin, which one of its children may hold
// open for ever. Once the plugin has exited, it ends after a pipe's worth of
// data or a moment's waiting; time that its own reader takes does not count.
type tailPipe struct {
	file    *os.File
	reading atomic.Bool
	left    atomic.Int64 // bytes, once it is ending
	ending  atomic.Bool
}

func (p *tailPipe) Read(b []byte) (int, error) {
	if p.ending.Load() && p.left.Load() <= 0 {
		return 0, io.EOF
	}
	p.reading.Store(true)
	n, err := p.file.Read(b)
	p.reading.Store(false)
	p.left.Add(int64(-n))
	return n, err
}

// end winds the pipe down, and returns when done is closed or it gives up.
func (p *tailPipe) end(done <-chan struct{}) {
	const tick, patience = 10 * time.Millisecond, 20
	p.left.Store(1 << 20)
	p.ending.Store(true)
	for waited := 0; waited < patience; {
		select {
		case <-done:
			return
		case <-time.After(tick):
			if p.reading.Load() {
				waited++
			}
		}
	}
	_ = p.file.Close()
}

// relayStdout gives the handshake, which is the first line, to go-plugin, and
// the rest to the user.
func relayStdout(from *tailPipe, handshake io.WriteCloser, to io.Writer) {
	buffered := bufio.NewReaderSize(from, 32<<10)
	line, _ := buffered.ReadSlice('\n')
	if len(line) > 0 {
		_, _ = handshake.Write(line)
	}
	_ = handshake.Close()
	_, _ = buffered.WriteTo(to)
}

// relayStderr passes on what a running plugin prints. What comes before it has
// connected, and the trace of a crash, go to the log: the user gets one line.
func relayStderr(from *tailPipe, connected *atomic.Bool, to, log io.Writer) {
	buffer, crashed := make([]byte, 32<<10), false
	for {
		n, err := from.Read(buffer)
		for line := range bytes.Lines(buffer[:n]) {
			crashed = crashed || bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))
			if crashed || !connected.Load() {
				_, _ = log.Write(line)
			} else {
				_, _ = to.Write(line)
			}
		}
		if err != nil {
			return
		}
	}
}
