package disk

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"sync"
)

// Unsynced keeps open the files that were appended to without a sync, so that
// the sync reaches them even if they are renamed. Its zero value is ready.
type Unsynced struct {
	mu    sync.Mutex
	files []unsyncedFile // more than one only after a rename
}

type unsyncedFile struct {
	*os.File
	info fs.FileInfo
}

// Append is l.Append, but if later is set it may leave the sync to [Unsynced.Sync].
func (u *Unsynced) Append(l *Locked, later bool, parts ...[]byte) error {
	// Windows cannot rename an open file, so there none is kept.
	later = later && runtime.GOOS != "windows"
	if err := l.append(!later, parts); err != nil {
		return err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	last := len(u.files) - 1
	switch known := last >= 0 && os.SameFile(u.files[last].info, l.Info); {
	case later && !known:
		u.files, l.kept = append(u.files, unsyncedFile{l.file, l.Info}), true
	case !later && known: // that sync covered it
		_ = u.files[last].Close()
		u.files = u.files[:last]
	}
	return nil
}

// Sync syncs the files, and lets go of them.
func (u *Unsynced) Sync() (err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, f := range u.files {
		err = errors.Join(err, f.Sync(), f.Close())
	}
	u.files = nil
	return err
}
