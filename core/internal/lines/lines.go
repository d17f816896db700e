// Package lines reads text as blocks of whole lines, forwards or backwards, in
// memory that depends on the longest line and not on the size of the file.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLine is the length of the longest line, without its LF.
const MaxLine = 256 << 20

// BlockSize is the usual size of a block: small enough to stay in a core's
// cache between being read and being hashed.
const BlockSize = 256 << 10

// ErrTooLong reports a line past MaxLine.
var ErrTooLong = errors.New("longer than 256 MiB")

// Decode returns r as UTF-8 without a byte-order mark. It waits for r's first
// byte. Invalid UTF-8 is passed on, for the caller to report.
func Decode(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	first, err := buffered.Peek(1)
	switch {
	case err != nil:
		return failedReader{err}
	case first[0] < 0xef: // no mark: spare the common case a copy
		return buffered
	}
	return transform.NewReader(bufio.NewReaderSize(buffered, BlockSize), unicode.BOMOverride(transform.Nop))
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// Trim removes the spaces, tabs and CRs around a line.
func Trim(line []byte) []byte {
	start, end := 0, len(line)
	for start < end && isSpace(line[start]) {
		start++
	}
	for start < end && isSpace(line[end-1]) {
		end--
	}
	return line[start:end]
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r') }

// A Reader cuts a stream into blocks of whole lines.
type Reader struct {
	From io.Reader
	// Eager makes Next return as soon as it has a line, for a source that waits
	// for an answer. Otherwise it fills a block first.
	Eager bool

	carry []byte // the start of a line, read with the last block
	err   error
}

// Next reads the next block into buffer, growing it as needed. Only the last
// block of a stream can end without LF. After it the error is io.EOF.
func (r *Reader) Next(buffer []byte) ([]byte, error) {
	block := append(buffer[:0], r.carry...)
	r.carry = r.carry[:0]
	whole := 0 // the length of the complete lines
	for r.err == nil && (whole == 0 || !r.Eager && len(block) < BlockSize) {
		from := len(block)
		block, r.err = r.readMore(block)
		first := bytes.IndexByte(block[from:], '\n')
		if whole == 0 && (first < 0 && len(block) > MaxLine || from+first > MaxLine) {
			r.err = ErrTooLong
		} else if first >= 0 {
			whole = from + bytes.LastIndexByte(block[from:], '\n') + 1
		}
	}
	if errors.Is(r.err, io.EOF) {
		whole = len(block)
	}
	if whole == 0 {
		return nil, r.err
	}
	r.carry = append(r.carry, block[whole:]...)
	return block[:whole], nil
}

// Done reports whether the block just returned was the last.
func (r *Reader) Done() bool { return r.err != nil }

func (r *Reader) readMore(block []byte) ([]byte, error) {
	if len(block) == cap(block) {
		// Fourfold, so that a huge line leaves little garbage behind.
		block = slices.Grow(block, min(max(3*len(block), 16<<10), MaxLine+1-len(block)))
	}
	n, err := r.From.Read(block[len(block):min(cap(block), len(block)+BlockSize)])
	return block[:len(block)+n], err
}

// Each calls f with every non-blank line of a block, trimmed. number is that of
// the line before the block; Each returns that of the last line it reached.
func Each(block []byte, number int64, f func(number int64, line []byte) error) (int64, error) {
	for line := range bytes.Lines(block) {
		number++
		if line = Trim(bytes.TrimSuffix(line, []byte("\n"))); len(line) > 0 {
			if err := f(number, line); err != nil {
				return number, err
			}
		}
	}
	return number, nil
}
