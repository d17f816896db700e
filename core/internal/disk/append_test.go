package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes or links")
	}
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info.Mode()
}

func TestAppendAndCut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folders", "file")
	for _, want := range []string{"abe", "abeabe"} {
		l, err := Lock(path)
		must(t, err)
		must(t, l.Append([]byte("abcd")))
		must(t, l.Cut(l.Info.Size()+2))
		must(t, l.Append([]byte("e")))
		l.Close()
		wantContent(t, path, want)
	}
}

func TestOnlyRegularFilesAreOpened(t *testing.T) {
	folder := t.TempDir()
	_, lockErr := Lock(folder)
	_, snapErr := Snap(folder)
	if !errors.Is(lockErr, ErrNotRegular) || !errors.Is(snapErr, ErrNotRegular) {
		t.Errorf("got %v and %v", lockErr, snapErr)
	}
	t.Chdir(folder)
	for _, path := range []string{"", "absent/"} {
		if _, err := Lock(path); err == nil {
			t.Errorf("%q was locked", path)
		}
	}
	if entries, err := os.ReadDir("."); err != nil || len(entries) > 0 {
		t.Errorf("refusals left %v (%v)", entries, err)
	}
}

func TestSaveReplacesALink(t *testing.T) {
	needUnix(t)
	other := newFile(t, "other")
	path := other + ".saved"
	must(t, os.Symlink(other, path))
	for _, text := range []string{"the first", "second"} {
		must(t, Save(path, []byte(text)))
		wantContent(t, path, text)
	}
	if wantContent(t, other, "other"); modeOf(t, path) != 0o600 {
		t.Errorf("the mode is %v", modeOf(t, path))
	}
}
