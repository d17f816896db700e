//go:build unix

package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestLockIsSharedWithTheFile(t *testing.T) {
	for _, linked := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "l")
		err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o664), os.WriteFile(path+".lock", nil, 0o600))
		want := os.FileMode(0o664)
		if linked { // then it is someone else's file too
			err, want = errors.Join(err, os.Link(path+".lock", path+".other")), 0o600
		}
		locked, lockErr := Lock(path)
		if err = errors.Join(err, lockErr); err != nil {
			t.Fatal(err)
		}
		locked.Close()
		if info, err := os.Stat(path + ".lock"); err != nil || info.Mode().Perm() != want {
			t.Errorf("linked %v: got %v, %v", linked, info.Mode(), err)
		}
	}
}
