package lines

import (
	"bytes"
	"errors"
	"io"
)

// Backward reads the lines of part of a file, last first.
type Backward struct {
	from   io.ReaderAt
	start  int64
	at     int64 // the offset of window
	window []byte
	step   int
	done   bool
}

// NewBackward reads the bytes of from that lie between start and end.
func NewBackward(from io.ReaderAt, start, end int64) *Backward {
	return &Backward{from: from, start: start, at: end, step: 4 << 10}
}

// Prev returns the previous line without its LF, and then io.EOF. The first
// call returns whatever follows the last LF, which is usually nothing.
func (b *Backward) Prev() ([]byte, error) {
	for !b.done {
		i := bytes.LastIndexByte(b.window, '\n')
		line := b.window[i+1:]
		switch {
		case len(line) > MaxLine:
			return nil, ErrTooLong
		case i >= 0:
			b.window = b.window[:i]
			return line, nil
		case b.at == b.start:
			b.done = true
			return line, nil
		}
		if err := b.widen(); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

func (b *Backward) widen() error {
	more := min(int64(max(b.step, len(b.window))), int64(MaxLine+1-len(b.window)), b.at-b.start)
	wider := make([]byte, int(more)+len(b.window))
	if n, err := b.from.ReadAt(wider[:more], b.at-more); int64(n) < more {
		if err == io.EOF {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	copy(wider[more:], b.window)
	b.window, b.at, b.step = wider, b.at-more, min(2*b.step, BlockSize)
	return nil
}

// ErrUTF16 reports a file that can only be read as a stream, through Decode.
var ErrUTF16 = errors.New("the file is UTF-16, which can be verified but not added to or followed; convert it to UTF-8")

// Start returns the offset of a UTF-8 file's first line, past any byte-order mark.
func Start(file io.ReaderAt) (int64, error) {
	var mark [3]byte
	switch _, err := file.ReadAt(mark[:], 0); {
	case err != nil && err != io.EOF:
		return 0, err
	case string(mark[:]) == "\xef\xbb\xbf":
		return 3, nil
	case string(mark[:2]) == "\xff\xfe" || string(mark[:2]) == "\xfe\xff":
		return 0, ErrUTF16
	}
	return 0, nil
}
