package lines

import (
	"errors"
	"io"
	"os"
)

// ErrTooLarge reports a text past the limit of [ReadAll].
var ErrTooLarge = errors.New("too large")

// ReadAll returns the rest of r as [Decode] does, if that is at most limit bytes.
// A regular file whose size rules that out is refused unread.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	if file, ok := r.(*os.File); ok && exceeds(file, limit) {
		return nil, ErrTooLarge
	}
	text, err := io.ReadAll(io.LimitReader(Decode(r), limit+1))
	if int64(len(text)) > limit {
		return nil, ErrTooLarge
	}
	return text, err
}

// FileExceeds reports whether path is a regular file that [ReadAll] would refuse unread.
func FileExceeds(path string, limit int64) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() <= limit {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return exceeds(file, limit)
}

func exceeds(file *os.File, limit int64) bool {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() <= limit {
		return false
	}
	at, err := file.Seek(0, io.SeekCurrent) // standard input may be partly read
	if err != nil {
		return false
	}
	var mark [3]byte
	_, _ = file.ReadAt(mark[:], at)
	least := info.Size() - at
	switch {
	case string(mark[:]) == "\xef\xbb\xbf":
		least -= 3
	case string(mark[:2]) == "\xff\xfe" || string(mark[:2]) == "\xfe\xff":
		least = least/2 - 1 // two bytes of UTF-16 give at least one
	}
	return least > limit
}
