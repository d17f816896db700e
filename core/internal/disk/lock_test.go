package disk

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func shortWait(t *testing.T) (restore func()) {
	usual := LockWait
	LockWait = 20 * time.Millisecond
	restore = func() { LockWait = usual }
	t.Cleanup(restore)
	return restore
}

func TestLockExcludes(t *testing.T) {
	path := newFile(t, "")
	var wg sync.WaitGroup
	for range 10 {
		wg.Go(func() {
			l, err := Lock(path)
			if err == nil {
				defer l.Close()
				runtime.Gosched()
				err = l.Append([]byte{'0' + byte(l.Info.Size())})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	wantContent(t, path, "0123456789")
}

// A wait that timed out goes on in the kernel, and gets the lock in the end.
func TestAbandonedWaitReleasesTheLock(t *testing.T) {
	path := newFile(t, "")
	held, waiter := flock.New(path+".lock"), flock.New(path+".lock")
	must(t, held.Lock())
	restore := shortWait(t)
	if _, err := Lock(path); !errors.Is(err, ErrLocked) {
		t.Fatalf("got %v", err)
	}
	granted := make(chan struct{})
	_, err := acquire(waiter, waiter.TryLock, func() error {
		defer close(granted)
		return waiter.Lock()
	})
	if !errors.Is(err, ErrLocked) {
		t.Fatalf("got %v", err)
	}
	restore()
	must(t, held.Unlock())
	<-granted
	l, err := Lock(path)
	must(t, err)
	l.Close()
}

func TestEveryRouteLeadsToOneLock(t *testing.T) {
	needUnix(t)
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("real/inner", 0o700))
	absolute, err := filepath.Abs("real/file")
	must(t, err)
	for link, target := range map[string]string{
		"folder": "real/inner", "real/inner/up": "../file", "twice": "folder/up", "absolute": absolute, "loop": "loop",
	} {
		must(t, os.Symlink(target, link))
	}
	l, err := Lock("twice") // which dangles
	must(t, err)
	defer l.Close()
	shortWait(t)
	for _, route := range []string{"real/file", "folder/../file", "folder/up", "absolute"} {
		if _, err := Lock(route); !errors.Is(err, ErrLocked) {
			t.Errorf("%s: got %v", route, err)
		}
	}
	if _, err := Lock("loop"); err == nil {
		t.Error("a loop of links was locked")
	}
	if modeOf(t, "real/file") != 0o600 || modeOf(t, "real/file.lock") != 0o600 {
		t.Errorf("the modes are %v and %v", modeOf(t, "real/file"), modeOf(t, "real/file.lock"))
	}
}
