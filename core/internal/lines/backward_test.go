package lines

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestBackward(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for i, text := range []string{
		"", "\n", "a", "a\n\nb\r\n", "a\n" + x(4095), "a\n" + x(4096), x(BlockSize+1) + "\n" + x(9000) + "\nend", strings.Repeat("a line\n", 9000),
	} {
		back := NewBackward(strings.NewReader("be\nfore"+text+"af\nter"), 7, int64(7+len(text)))
		var read [][]byte
		line, err := back.Prev()
		for ; err == nil; line, err = back.Prev() {
			read = append(read, line)
		}
		slices.Reverse(read)
		if !errors.Is(err, io.EOF) || !slices.EqualFunc(read, strings.Split(text, "\n"), func(a []byte, b string) bool { return string(a) == b }) {
			t.Errorf("text %d: got %d lines, %v", i, len(read), err)
		}
	}
}

// A hugeFile is all LFs, and counts the bytes that are read.
type hugeFile struct{ read int }

func (f *hugeFile) ReadAt(p []byte, _ int64) (int, error) {
	f.read += len(p)
	return copy(p, strings.Repeat("\n", len(p))), nil
}

func TestBackwardReadsOnlyTheEnd(t *testing.T) {
	var file hugeFile
	if _, err := NewBackward(&file, 0, 1<<40).Prev(); err != nil || file.read > BlockSize {
		t.Errorf("read %d bytes, %v", file.read, err)
	}
}

func TestBackwardOnAFileThatWasCut(t *testing.T) {
	if _, err := NewBackward(strings.NewReader("a\n"), 0, 3).Prev(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestStart(t *testing.T) {
	for _, c := range []struct {
		text  string
		start int64
		err   error
	}{
		{"", 0, nil}, {"{}\n", 0, nil}, {"\xef\xbb", 0, nil}, {"\ufeff", 3, nil}, {"\xff\xfe", 0, ErrUTF16}, {"\xfe\xff\x00{", 0, ErrUTF16},
	} {
		if start, err := Start(strings.NewReader(c.text)); start != c.start || !errors.Is(err, c.err) {
			t.Errorf("%q: got %d, %v", c.text, start, err)
		}
	}
}
