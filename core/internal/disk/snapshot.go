package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// ErrCut reports a file that got shorter while it was being read.
var ErrCut = errors.New("was cut short while being read; try again")

// A Snapshot is a file as it stood between two appends. Writers only add lines
// or replace what follows the last LF, so it is enough to note where that is
// and to copy the rest. It never creates a file, and does not use mmap, which
// would fault if the file were cut.
type Snapshot struct {
	// Info describes the file at the moment of the snapshot.
	Info fs.FileInfo
	// Whole is the length of the complete lines.
	Whole int64
	// LockErr is nil if the snapshot was taken under the file's lock, and
	// otherwise says why not.
	LockErr error

	file *os.File
	tail []byte
}

// OpenPipe opens path if it names a pipe, as a shell's <(command) does. A pipe
// has no snapshot, and needs none. For anything else it returns nil.
func OpenPipe(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return os.Open(path)
	}
	return nil, nil
}

// WithContent gives read a pipe, or a file as it stands between two appends.
func WithContent(path string, read func(io.Reader) error) error {
	if pipe, err := OpenPipe(path); err != nil {
		return err
	} else if pipe != nil {
		defer pipe.Close()
		return read(pipe)
	}
	s, err := Snap(path)
	if err != nil {
		return err
	}
	defer s.Close()
	return read(s.All())
}

// Snap takes a snapshot of the regular file at path.
func Snap(path string) (*Snapshot, error) {
	path = resolve(path)
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	const tries = 5
	for try := 1; ; try++ {
		s, err := snap(path)
		if try == tries || err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return s, err
		}
		if err == nil {
			if s.settled(path) {
				return s, nil
			}
			s.Close()
		}
	}
}

func snap(path string) (*Snapshot, error) {
	unlock, lockErr := lockShared(path)
	if lockErr == nil {
		defer unlock()
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{file: file, LockErr: lockErr}
	if s.Info, err = file.Stat(); err == nil {
		s.tail, err = lines.NewBackward(file, 0, s.Info.Size()).Prev()
	}
	if err != nil && !errors.Is(err, lines.ErrTooLong) { // the reader will come to that line
		s.Close()
		return nil, err
	}
	s.Whole = s.Info.Size() - int64(len(s.tail))
	return s, nil
}

// settled reports whether no writer can have been in the middle of changing
// the tail. Without the lock, that means reading the tail again.
func (s *Snapshot) settled(path string) bool {
	if s.LockErr == nil || errors.Is(s.LockErr, ErrLocked) {
		return true
	}
	if errors.Is(s.LockErr, fs.ErrNotExist) {
		if _, err := os.Stat(lockPath(path)); err == nil {
			return false // the first writer has arrived since
		}
	}
	again := make([]byte, len(s.tail))
	n, _ := s.file.ReadAt(again, s.Whole)
	return bytes.Equal(again[:n], s.tail)
}

// Lines returns the complete lines from offset on.
func (s *Snapshot) Lines(offset int64) io.Reader {
	size := max(s.Whole-offset, 0)
	return &exactReader{io.LimitedReader{R: io.NewSectionReader(s.file, offset, size), N: size}}
}

// From returns the snapshot from offset on, with whatever follows its last LF.
func (s *Snapshot) From(offset int64) io.Reader {
	return io.MultiReader(s.Lines(offset), bytes.NewReader(s.tail[max(offset-s.Whole, 0):]))
}

// All returns the whole snapshot.
func (s *Snapshot) All() io.Reader { return s.From(0) }

// CopyTo writes the whole snapshot to dst, inside the kernel where that is possible.
func (s *Snapshot) CopyTo(dst *os.File) error {
	_, err := s.file.Seek(0, io.SeekStart)
	if err == nil {
		_, err = io.CopyN(dst, s.file, s.Whole)
	}
	if errors.Is(err, io.EOF) {
		return ErrCut
	}
	if err == nil {
		_, err = dst.Write(s.tail)
	}
	return err
}

// ReadAt reads from the file itself.
func (s *Snapshot) ReadAt(p []byte, offset int64) (int, error) { return s.file.ReadAt(p, offset) }

// Changed reports whether the file was written to since the snapshot.
func (s *Snapshot) Changed() bool {
	now, err := s.file.Stat()
	return err != nil || !Unchanged(s.Info, now)
}

// Sync makes the snapshot's bytes durable, whoever wrote them.
func (s *Snapshot) Sync() error { return syncReadOnly(s.file) }

// Close releases the file.
func (s *Snapshot) Close() { _ = s.file.Close() }

// Unchanged reports whether a and b describe one file in one state.
func Unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// exactReader turns an early end into ErrCut.
type exactReader struct{ io.LimitedReader }

func (r *exactReader) Read(p []byte) (int, error) {
	n, err := r.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && r.N > 0 {
		err = ErrCut
	}
	return n, err
}
