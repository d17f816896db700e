//go:build unix && !aix && !solaris

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// A Held keeps a file and its lock file open between appends, since opening them
// is most of the work of [Lock]. Between appends it holds no lock. Its zero
// value holds nothing.
type Held struct {
	file, lock     *os.File
	path           string // with links resolved
	info, lockInfo fs.FileInfo
	unsynced       bool
	syncErr        error // of a file that was let go, for Sync to report
}

// Hold opens the file at path, if it holds none and that is still the one that
// last describes. Failing to is no error: the caller goes on using [Lock].
func (h *Held) Hold(path string, last fs.FileInfo) {
	if h.file != nil || last == nil {
		return
	}
	h.path, h.info = resolve(path), last
	// O_NONBLOCK, in case a pipe has taken the place of either.
	h.file, _ = os.OpenFile(h.path, os.O_RDWR|openAppend|syscall.O_NONBLOCK, 0)
	h.lock, _ = os.OpenFile(lockPath(h.path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	info, err := h.file.Stat()
	if err == nil {
		h.lockInfo, err = h.lock.Stat()
	}
	if err != nil || !os.SameFile(info, last) {
		h.close()
	}
}

// Append takes the lock, and appends what prepare returns, as [Locked.Append]
// does. If later is set, the sync is left to the next one or to [Held.Sync]. It
// returns the file's new state, if that can be had.
//
// It is not done unless the lock is free and path names the held file, just as
// last describes it.
func (h *Held) Append(path string, last fs.FileInfo, later bool, prepare func() []byte) (done bool, now fs.FileInfo, err error) {
	if h.file == nil || last == nil {
		return false, nil, nil
	}
	lock := int(h.lock.Fd())
	if syscall.Flock(lock, syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return false, nil, nil
	}
	current := h.isAt(path)
	defer func() {
		// Closing unlocks too.
		if syscall.Flock(lock, syscall.LOCK_UN) != nil || current == nil {
			h.close()
		}
	}()
	if current == nil || !Unchanged(current, last) {
		return false, nil, nil
	}
	l := Locked{Path: h.path, file: h.file, size: last.Size()}
	if err := l.append(!later, [][]byte{prepare()}); err != nil {
		return true, nil, err
	}
	h.unsynced = later
	now, _ = h.file.Stat()
	return true, now, nil
}

// isAt describes the held file if path still leads to it and to its lock file,
// and its mode is the same. Otherwise it returns nil.
func (h *Held) isAt(path string) fs.FileInfo {
	info, err := os.Stat(h.path)
	if err != nil || resolve(path) != h.path || !os.SameFile(info, h.info) || info.Mode() != h.info.Mode() {
		return nil
	}
	if lockInfo, err := os.Stat(lockPath(h.path)); err != nil || !os.SameFile(lockInfo, h.lockInfo) {
		return nil
	}
	return info
}

// Sync syncs what Append left unsynced, even if the file was renamed since.
func (h *Held) Sync() error {
	err := h.syncErr
	if h.unsynced {
		err = errors.Join(err, h.file.Sync())
	}
	h.unsynced, h.syncErr = false, nil
	return err
}

// Close is Sync, and lets go of the files.
func (h *Held) Close() error {
	h.close()
	return h.Sync()
}

func (h *Held) close() {
	err := h.Sync()
	_, _ = h.file.Close(), h.lock.Close() // either may be nil
	*h = Held{syncErr: err}
}
