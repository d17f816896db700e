package canon

import (
	"bytes"
	"iter"
	"unicode/utf8"
)

// A Line locates one line of a JSON Lines text.
type Line struct {
	Number     int // from 1, counting blank lines too
	Start, End int // offsets, without the spaces, tabs and CRs around it
}

// Lines parses the lines of text into d one after another, and yields each with
// the error that [Doc.Parse] would give for it. Blank lines are passed over.
//
// It is much faster than Parse on short lines, as it prepares many at once.
// The loop's body must not make d parse anything else.
func (d *Doc) Lines(text []byte) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		// A window and what is made from it fit the processor's first cache.
		const windowSize = 8 << 10
		number := 0
		for base := 0; base < len(text); {
			window := text[base:]
			if i := bytes.IndexByte(window[min(windowSize, len(window)):], '\n'); i >= 0 {
				window = window[:windowSize+i+1]
			}
			if len(window) > MaxSize {
				yield(Line{number + 1, base, len(text)}, ErrTooLarge)
				return
			}
			validUTF8 := d.load(window, lineSpaces)
			for at := 0; at < len(window); at++ {
				number++
				start := d.skipSpace(at)
				if at = start; at == len(window) || window[at] == '\n' {
					continue
				}
				end := d.parseAt(start)
				var err error
				if at = d.skipSpace(max(end, start)); end < 0 || at < len(window) && window[at] != '\n' {
					end, at, err = d.failLine(window, start, end)
				}
				if !validUTF8 && err == nil && !utf8.Valid(window[start:end]) {
					d.flaws |= InvalidUTF8
				}
				if !yield(Line{number, base + start, base + end}, err) {
					return
				}
			}
			base += len(window)
		}
	}
}

// failLine finds the end and the LF of a line whose scan stopped at stop.
func (d *Doc) failLine(window []byte, start, stop int) (end, lf int, err error) {
	line, _, _ := bytes.Cut(window[start:], []byte("\n"))
	end = start + len(bytes.TrimRight(line, " \t\r"))
	return end, start + len(line), d.fail(start, end, stop)
}
