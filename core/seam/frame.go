package seam

import (
	"crypto/sha256"
	"hash"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// DefaultMaxFrame is the size of the largest frame that is read, unless another is set.
const DefaultMaxFrame = 64 << 20

// A Frame collects one message, or batch of messages, without its delimiter.
// Past its limit it keeps only a count and a hash, so its memory is bounded.
type Frame struct {
	limit int64
	size  int64
	data  []byte
	hash  hash.Hash // once it is oversize
}

// NewFrame returns an empty frame with the recorder's limit.
func (r *Recorder) NewFrame() *Frame { return &Frame{limit: r.config.MaxFrame} }

// Write adds to the frame. It never fails.
func (f *Frame) Write(p []byte) (int, error) {
	if f.size += int64(len(p)); f.size <= f.limit {
		f.data = append(f.data, p...)
		return len(p), nil
	}
	if f.hash == nil {
		f.hash = sha256.New()
		f.hash.Write(f.data)
		f.data = nil
	}
	return f.hash.Write(p)
}

// Size returns the number of bytes written.
func (f *Frame) Size() int64 { return f.size }

// Room returns how many more bytes the frame can take and still be read.
func (f *Frame) Room() int64 { return f.limit - f.size }

// Bytes returns the frame, or nil if it is oversize.
func (f *Frame) Bytes() []byte { return f.data }

// Reset empties the frame for reuse.
func (f *Frame) Reset() {
	if cap(f.data) > 1<<20 {
		f.data = nil
	}
	f.size, f.data, f.hash = 0, f.data[:0], nil
}

// unread describes a frame that was relayed without being understood.
func (f *Frame) unread(direction string) *Row {
	reason, digest := "unparsed", canon.DigestBytes(f.data)
	if f.hash != nil {
		reason, digest = "oversize", canon.RawDigestOf(f.hash)
	}
	return new(Row).Text("direction", direction).Int("bytes", f.size).Text("digest", digest).Text("reason", reason)
}
