package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockWait is how long a lock is waited for. Only tests change it.
var LockWait = 15 * time.Second

// ErrLocked reports that another process kept a lock for all of LockWait.
var ErrLocked = errors.New("another process holds the lock")

// resolve follows the links that path itself names, even to a file that does
// not exist yet, so that every route to a file leads to one lock. Links among
// its folders need no help. Nothing is cleaned: "link/.." is not ".".
func resolve(path string) string {
	for range 255 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return path
}

// SamePath reports whether two paths lead to one file, which need not exist yet.
func SamePath(a, b string) bool {
	a, b = resolve(a), resolve(b)
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	a, b = filepath.Clean(a), filepath.Clean(b)
	return a == b || filepath.Base(a) == filepath.Base(b) && SamePath(filepath.Dir(a), filepath.Dir(b))
}

func lockPath(resolved string) string { return resolved + ".lock" }

// LockOnly takes the exclusive lock of path, without opening or creating path.
func LockOnly(path string) (unlock func(), err error) { return lockExclusive(resolve(path)) }

// lockExclusive creates the lock file if need be, and locks it.
func lockExclusive(resolved string) (unlock func(), err error) {
	l := flock.New(lockPath(resolved), flock.SetPermissions(newMode))
	return acquire(l, l.TryLock, l.Lock)
}

// lockShared locks the lock file if it exists.
func lockShared(resolved string) (unlock func(), err error) {
	l := flock.New(lockPath(resolved), flock.SetFlag(os.O_RDONLY))
	return acquire(l, l.TryRLock, l.RLock)
}

// acquire waits in the kernel instead of polling, which wakes it at once and
// keeps a busy writer from starving it.
func acquire(l *flock.Flock, try func() (bool, error), wait func() error) (func(), error) {
	unlock := func() {
		// A failed Unlock keeps the lock, and no caller could do more about it.
		if l.Unlock() != nil {
			_ = l.Unlock()
		}
	}
	if got, err := try(); got || err != nil {
		return unlock, err
	}
	result, abandoned := make(chan error), make(chan struct{})
	go func() {
		select {
		case result <- wait():
		case <-abandoned:
			unlock()
		}
	}()
	select {
	case err := <-result:
		return unlock, err
	case <-time.After(LockWait):
		close(abandoned)
		return nil, fmt.Errorf("%w %s and kept it for %v; stop that process or try again", ErrLocked, l.Path(), LockWait)
	}
}

// LockFolder takes an exclusive lock on a folder itself, and so leaves no file in
// it. Where folders cannot be locked, as on Windows, it locks nothing.
func LockFolder(path string) (unlock func(), err error) {
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if unlock, err = acquire(l, l.TryLock, l.Lock); err == nil || errors.Is(err, ErrLocked) {
		return unlock, err
	}
	return func() {}, nil
}
