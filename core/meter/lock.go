package meter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

const (
	lockRetry = 10 * time.Millisecond
	lockWait  = 10 * time.Second
	lockStale = 20 * time.Second
)

// A keysLock is held by whoever created its file. That, and not the kernel's
// lock that ledgers use, is what other writers of a keys file honour.
type keysLock struct {
	path string
	file fs.FileInfo
}

func lockKeys(keys string) (*keysLock, error) {
	path := keys + ".lock"
	for start := time.Now(); ; time.Sleep(lockRetry) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			info, err := f.Stat()
			return &keysLock{path, info}, errors.Join(err, f.Close())
		}
		// Windows denies access to a file that is being deleted.
		busy := errors.Is(err, fs.ErrExist) || runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission)
		if !busy {
			return nil, err
		} else if time.Since(start) > lockWait {
			return nil, fmt.Errorf("%w %s and kept it for %v; try again, as one older than %v is removed", disk.ErrLocked, path, lockWait, lockStale)
		}
		removeIfStale(path)
	}
}

func removeIfStale(path string) {
	stale := func() bool {
		info, err := os.Lstat(path)
		return err == nil && time.Since(info.ModTime()) > lockStale
	}
	if !stale() {
		return
	}
	// Of two who saw it stale, the slower must not remove the other's new lock.
	unlock, err := disk.LockFolder(filepath.Dir(path))
	if err != nil {
		return
	}
	defer unlock()
	if stale() {
		_ = os.Remove(path) // if it stays, the wait ends with an error
	}
}

// held is false once the lock has been taken for stale.
func (l *keysLock) held() bool {
	info, err := os.Lstat(l.path)
	return err == nil && disk.Unchanged(l.file, info)
}

func (l *keysLock) release() {
	if l.held() {
		_ = os.Remove(l.path) // if it stays, it goes stale
	}
}
