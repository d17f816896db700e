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
	return &Backward{from: from, start: start, at: end, step: 512}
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

// widen reads further back: by a step, or to the start of a long line.
func (b *Backward) widen() error {
	more := min(int64(b.step), b.at-b.start)
	if len(b.window) >= BlockSize {
		var err error
		if more, err = b.distanceToLF(); err != nil {
			return err
		}
	}
	wider := make([]byte, int(more)+len(b.window))
	if err := b.readAt(wider[:more], b.at-more); err != nil {
		return err
	}
	copy(wider[more:], b.window)
	b.window, b.at, b.step = wider, b.at-more, min(8*b.step, BlockSize)
	return nil
}

// distanceToLF measures a long line first, so that it is held only once.
func (b *Backward) distanceToLF() (int64, error) {
	buffer := make([]byte, BlockSize)
	for at := b.at; at > b.start; {
		if b.at-at+int64(len(b.window)) > MaxLine {
			return 0, ErrTooLong
		}
		block := buffer[:min(BlockSize, at-b.start)]
		at -= int64(len(block))
		if err := b.readAt(block, at); err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(block, '\n'); i >= 0 {
			return b.at - at - int64(i), nil
		}
	}
	return b.at - b.start, nil
}

func (b *Backward) readAt(p []byte, offset int64) error {
	switch n, err := b.from.ReadAt(p, offset); {
	case n == len(p):
		return nil
	case err == io.EOF:
		return io.ErrUnexpectedEOF
	default:
		return err
	}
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
