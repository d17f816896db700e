package ledger

import (
	"errors"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// A HeldWriter is a [Writer] for one goroutine that appends often. It keeps the
// ledger open, but not locked, between appends. It still follows the path if
// the ledger is renamed, and shares it with other writers.
type HeldWriter struct {
	w    *Writer
	file disk.Held
}

// Hold returns a HeldWriter, which must be closed. w must not be used again.
func (w *Writer) Hold() *HeldWriter { return &HeldWriter{w: w} }

// Append is [Writer.AppendAll] without the chains.
func (h *HeldWriter) Append(rows [][]byte) error { return h.write(rows, false) }

// Post is [Writer.Post]. [HeldWriter.Sync] or Close must follow.
func (h *HeldWriter) Post(rows [][]byte) error { return h.write(rows, true) }

// Sync is [Writer.Sync].
func (h *HeldWriter) Sync() error { return errors.Join(h.file.Sync(), h.w.Sync()) }

// Close syncs the ledger and closes it. A later append opens it again.
func (h *HeldWriter) Close() error { return errors.Join(h.file.Close(), h.w.Sync()) }

// write goes straight on from its own last row if nothing has happened since.
// All else, from a torn tail to a busy lock, is the Writer's to deal with.
func (h *HeldWriter) write(rows [][]byte, deferred bool) error {
	b, err := batchOf(rows)
	defer b.release()
	if err != nil || len(rows) == 0 {
		return err
	}
	w, prev := h.w, h.w.end.prev
	done, now, err := h.file.Append(w.path, w.end.file, deferred, func() []byte {
		prev = b.chainFrom(prev)
		return b.lines
	})
	if done {
		w.end = tail{file: now, prev: append(w.end.prev[:0], prev...)}
		return err
	}
	b.deferred = deferred
	err = w.commit(b)
	h.file.Hold(w.path, w.end.file)
	return err
}
