// Package disk holds every file operation that durability and concurrent use
// depend on: locking, appending, syncing, and reading a file that is being
// appended to. Ledgers and pin files share it.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// newMode keeps new files private: rows often hold personal data.
const newMode = 0o600

// ErrNotRegular reports a folder, device or pipe where a file must be.
var ErrNotRegular = verdict.ErrNotRegular

// A Locked is a file that is open for appending, under its exclusive lock.
type Locked struct {
	// Path has its links resolved.
	Path string
	// Info describes the file as it was when the lock was taken.
	Info fs.FileInfo

	file   *os.File
	size   int64
	unlock func()
	kept   bool // an Unsynced has taken the file over
}

// Lock locks the file at path and opens it, creating it and its folders if
// they are absent.
func Lock(path string) (*Locked, error) {
	path = resolve(path)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && path != "" && !os.IsPathSeparator(path[len(path)-1]):
		if err := MakeFolder(folderOf(path)); err != nil {
			return nil, err
		}
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}

	unlock, err := lockExclusive(path)
	if err != nil {
		return nil, err
	}
	l := &Locked{Path: path, unlock: unlock}
	if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|openAppend, newMode); err != nil {
		unlock()
		return nil, err
	}
	if l.Info, err = l.file.Stat(); err != nil {
		l.Close()
		return nil, err
	}
	l.size = l.Info.Size()
	shareLock(lockPath(path), l.Info)
	return l, nil
}

// Close closes the file and releases the lock. All that was written is synced
// by then or by an Unsynced, so a failure to close cannot lose it.
func (l *Locked) Close() {
	if !l.kept {
		_ = l.file.Close()
	}
	l.unlock()
}

// ReadAt reads from the file.
func (l *Locked) ReadAt(p []byte, offset int64) (int, error) { return l.file.ReadAt(p, offset) }

// Stat describes the file as it is now.
func (l *Locked) Stat() (fs.FileInfo, error) { return l.file.Stat() }

// Append adds parts and syncs them. If anything fails, the file is cut back to
// where it was.
func (l *Locked) Append(parts ...[]byte) error { return l.append(true, parts) }

func (l *Locked) append(sync bool, parts [][]byte) error {
	// The folder is synced before the first byte and not after it: then any
	// file with content has a durable name, even if its creator was killed.
	if l.size == 0 {
		if err := syncFolder(folderOf(l.Path)); err != nil {
			return err
		}
	}
	size, err := l.write(parts)
	if err == nil && sync {
		err = l.file.Sync()
	}
	if err == nil {
		l.size = size
		return nil
	}
	if undo := l.Cut(l.size); undo != nil {
		return fmt.Errorf("%w (and undoing the write: %w)", err, undo)
	}
	return err
}

// write joins small parts into one write. For large ones, copying would cost
// more than the calls that it saves.
func (l *Locked) write(parts [][]byte) (size int64, err error) {
	const small = 256 << 10
	for size = l.size; len(parts) > 0 && err == nil; {
		data, n := parts[0], 1
		for total := len(data); n < len(parts) && total+len(parts[n]) <= small; n++ {
			total += len(parts[n])
		}
		if n > 1 {
			data = slices.Concat(parts[:n]...)
		}
		err = writeAtEnd(l.file, data, size)
		parts, size = parts[n:], size+int64(len(data))
	}
	return size, err
}

// Cut shortens the file to size, durably.
func (l *Locked) Cut(size int64) error {
	if err := l.file.Truncate(size); err != nil {
		return err
	}
	l.size = size
	return l.file.Sync()
}
