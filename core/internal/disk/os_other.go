//go:build !windows

package disk

import (
	"errors"
	"os"
	"syscall"
)

// With O_APPEND, a program that ignores the lock cannot be overwritten.
const openAppend = os.O_APPEND

func writeAtEnd(f *os.File, data []byte, _ int64) error {
	_, err := f.Write(data)
	return err
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return syncReadOnly(folder)
}

// syncReadOnly syncs what others wrote to f. File systems that have nothing to
// sync, such as read-only media, refuse to.
func syncReadOnly(f *os.File) error {
	err := f.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EROFS) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
