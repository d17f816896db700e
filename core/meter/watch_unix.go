//go:build unix

package meter

import "golang.org/x/sys/unix"

// changeTime returns a file's ctime, which moves even if its mtime is put back.
func changeTime(path string) int64 {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0
	}
	return stat.Ctim.Nano()
}
