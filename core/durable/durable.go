// Package durable reads and writes the files that lie around a ledger: keys,
// checkpoints, receipts, copies. What it writes is private (mode 0600), and whole
// and on disk when the call returns.
package durable

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// Create writes a new file. If path exists, the error is [fs.ErrExist].
func Create(path string, data []byte) error { return disk.Create(path, data) }

// Replace writes a file in one step: after a crash, path has either all of data
// or what it had before.
func Replace(path string, data []byte) error {
	return ReplaceWith(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReplaceWith is [Replace] for content that write produces. If that fails, path
// stays as it was.
func ReplaceWith(path string, write func(io.Writer) error) error {
	draft, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	return draft.Commit()
}

// Lock takes the exclusive lock on path + ".lock", and fails after 15 s without
// it. path itself need not exist.
func Lock(path string) (unlock func(), err error) { return disk.LockOnly(path) }

// SamePath reports whether two paths lead to one file, which need not exist yet.
func SamePath(a, b string) bool { return disk.SamePath(a, b) }

// ReadText returns a file's content as UTF-8, honouring a byte-order mark. It
// fails if that is longer than limit bytes. Invalid UTF-8 is passed on.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := lines.ReadAll(file, limit)
	if errors.Is(err, lines.ErrTooLarge) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is larger than %d bytes; check the path", limit)}
	}
	return text, err
}
