//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// shareLock lets whoever may use a file lock it, by giving the lock file the
// same owner and permissions. It does what this process may, and no more.
func shareLock(path string, file fs.FileInfo) {
	want, ok := file.Sys().(*syscall.Stat_t)
	mode := newMode | file.Mode().Perm()&0o666
	var have syscall.Stat_t
	if !ok || syscall.Lstat(path, &have) != nil ||
		have.Uid == want.Uid && have.Gid == want.Gid && fs.FileMode(have.Mode)&mode == mode {
		return
	}
	lock, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer lock.Close()
	// It must not be some other file that was linked into place.
	if syscall.Fstat(int(lock.Fd()), &have) != nil || have.Nlink != 1 || have.Size != 0 {
		return
	}
	_ = lock.Chmod(mode | fs.FileMode(have.Mode).Perm())
	if lock.Chown(int(want.Uid), int(want.Gid)) != nil {
		_ = lock.Chown(-1, int(want.Gid))
	}
}
