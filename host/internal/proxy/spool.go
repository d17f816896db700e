// Package proxy relays an MCP session, over stdio or HTTP, past a seam.Recorder.
// Bytes go through unchanged, and a request only after it is on the record.
package proxy

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

// A request is a frame from the client, held back until it has been recorded.
// One that is too large to read waits in a temporary file instead of memory.
type request struct {
	frame *seam.Frame
	spool *os.File
	err   error // of the spool; the frame is then lost, and must be refused
}

func newRequest(recorder *seam.Recorder) *request { return &request{frame: recorder.NewFrame()} }

// Write adds to the frame. It never fails, so that the frame's end is found.
func (r *request) Write(p []byte) (int, error) {
	if r.err == nil && int64(len(p)) > r.frame.Room() {
		if r.spool == nil {
			if r.spool, r.err = os.CreateTemp("", "arcaeon-frame-"); r.err == nil {
				_ = os.Remove(r.spool.Name()) // where that works, not even a kill leaves it behind
				_, r.err = r.spool.Write(r.frame.Bytes())
			}
		}
		if r.err == nil {
			_, r.err = r.spool.Write(p)
		}
	}
	return r.frame.Write(p)
}

// content returns the frame's bytes.
func (r *request) content() io.Reader {
	if r.spool == nil {
		return bytes.NewReader(r.frame.Bytes())
	}
	return io.NewSectionReader(r.spool, 0, r.frame.Size())
}

// reset frees the spool, and readies r for another frame.
func (r *request) reset() {
	if r.spool != nil {
		_ = cmp.Or(r.spool.Close(), os.Remove(r.spool.Name()))
	}
	r.spool, r.err = nil, nil
	r.frame.Reset()
}
