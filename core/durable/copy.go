package durable

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// ErrTooLarge is wrapped by the error of [Copy] for a file past its limit.
var ErrTooLarge = errors.New("it is too large")

// Copy returns the exact bytes of a ledger or pin file as it stands between two
// appends, so one that is in use can be copied. path may also name a pipe.
func Copy(path string, limit int64) ([]byte, error) {
	if pipe, err := disk.OpenPipe(path); err != nil {
		return nil, err
	} else if pipe != nil {
		defer pipe.Close()
		return CopyFrom(pipe, path, limit)
	}
	// Without the lock, a writer may take back a failed write under the reader.
	// The copy of a file that changed counts once the next one confirms its lines.
	const tries = 4
	var last []byte
	for try := 1; ; try++ {
		data, raced, err := copyOnce(path, limit)
		if !raced || try == tries {
			return data, err
		}
		if err == nil && last != nil && bytes.HasPrefix(data, last[:bytes.LastIndexByte(last, '\n')+1]) {
			return last, nil
		}
		last = data
	}
}

func copyOnce(path string, limit int64) (data []byte, raced bool, err error) {
	s, err := disk.Snap(path)
	if err != nil {
		return nil, false, err
	}
	defer s.Close()
	if s.Info.Size() > limit {
		return nil, false, tooLarge(path)
	}
	data = make([]byte, s.Info.Size())
	if _, err = io.ReadFull(s.All(), data); err != nil {
		data = nil
	}
	return data, s.LockErr != nil && s.Changed(), err
}

// CopyFrom is [Copy] for a stream.
func CopyFrom(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(name)
	}
	return data, err
}

func tooLarge(path string) error { return &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge} }
