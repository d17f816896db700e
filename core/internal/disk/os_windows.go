package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// A handle opened with O_APPEND cannot truncate, so writes go to an offset.
const openAppend = 0

func writeAtEnd(f *os.File, data []byte, size int64) error {
	_, err := f.WriteAt(data, size)
	return err
}

// Windows cannot sync a folder; NTFS journals new names.
func syncFolder(string) error { return nil }

// syncReadOnly syncs what others wrote to f, which takes write access. A file
// that we may not write is taken as it stands.
func syncReadOnly(f *os.File) error {
	writable, err := os.OpenFile(f.Name(), os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_WRITE_PROTECT) {
		return nil
	}
	if err != nil {
		return err
	}
	defer writable.Close()
	return writable.Sync()
}
