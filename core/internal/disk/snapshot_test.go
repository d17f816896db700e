package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"
)

func TestSnapshotOutlivesARecovery(t *testing.T) {
	for text, whole := range map[string]int64{"": 0, "torn": 0, "one\n": 4, "one\ntwo\ntorn": 8} {
		path := newFile(t, text)
		s, err := Snap(path)
		must(t, err)
		defer s.Close()
		if must(t, s.Sync()); s.Whole != whole || s.Changed() {
			t.Errorf("%q: whole %d, changed %v", text, s.Whole, s.Changed())
		}

		l, err := Lock(path)
		must(t, err)
		must(t, l.Cut(whole))
		must(t, l.Append([]byte("a later line\n")))
		l.Close()
		all, err := io.ReadAll(s.All())
		must(t, err)
		rest, err := io.ReadAll(s.Lines(whole / 2))
		if err != nil || string(all) != text || string(rest) != text[whole/2:whole] || !s.Changed() {
			t.Errorf("%q: read %q and %q (%v), changed %v", text, all, rest, err, s.Changed())
		}
	}
}

func TestSnapshotOfAFileThatIsThenCut(t *testing.T) {
	path := newFile(t, "one\ntwo\n")
	s, err := Snap(path)
	must(t, err)
	defer s.Close()
	must(t, os.Truncate(path, 4))
	if _, err := io.ReadAll(s.All()); !errors.Is(err, ErrCut) {
		t.Errorf("got %v", err)
	}
}

func TestSnapshotSaysWhetherItHadTheLock(t *testing.T) {
	path := newFile(t, "one\n")
	wantLockErr := func(want error) {
		t.Helper()
		s, err := Snap(path)
		must(t, err)
		if s.Close(); !errors.Is(s.LockErr, want) {
			t.Errorf("got %v, want %v", s.LockErr, want)
		}
	}
	wantLockErr(fs.ErrNotExist)
	wantLockErr(fs.ErrNotExist) // so the first created no lock file

	l, err := Lock(path)
	must(t, err)
	restore := shortWait(t)
	wantLockErr(ErrLocked)
	restore()
	l.Close()
	wantLockErr(nil)

	unlock, err := lockShared(path)
	must(t, err)
	defer unlock()
	wantLockErr(nil) // readers do not wait for each other
}

func TestUnlockedSnapshotIsUnsettledByAWriter(t *testing.T) {
	for name, write := range map[string]func(path string) error{
		"the tail is replaced": func(path string) error { return os.WriteFile(path, []byte("one\ntwo\n"), 0o600) },
		"a lock file appears":  func(path string) error { return os.WriteFile(lockPath(path), nil, 0o600) },
	} {
		path := newFile(t, "one\ntorn")
		s, err := snap(path)
		must(t, err)
		before := s.settled(path)
		if must(t, write(path)); !before || s.settled(path) {
			t.Errorf("%s: settled %v before and %v after", name, before, s.settled(path))
		}
		s.Close()
	}
}

func TestOpenPipeLeavesOtherPathsAlone(t *testing.T) {
	path := newFile(t, "")
	for _, path := range []string{path, path + ".absent", t.TempDir()} {
		if pipe, err := OpenPipe(path); pipe != nil || err != nil {
			t.Errorf("%s: got %v, %v", path, pipe, err)
		}
	}
}
