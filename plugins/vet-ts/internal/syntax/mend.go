package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// A mender keeps a bad line from breaking up the functions around it, as the
// parser's own recovery often does. It masks the line as a comment, and then puts
// in the comment's place an Error with what the line gives alone.
type mender struct {
	grammar *Grammar
	effort  int // how many more bytes it may parse
}

const (
	effortPerFile = 4 << 20
	mostHoles     = 8   // in one top-level statement
	longestHole   = 500 // in bytes
)

// A hole is a range of bytes, within one line, that is masked as a comment.
type hole struct{ start, stop int }

// mend returns a better tree than the faulty one, if it finds one.
func (m *mender) mend(faulty Node, original []byte) Node {
	text, masked := faulty.tree.text, original
	var holes []hole
	stuck := m.stuck(masked)
	for stuck >= 0 && stuck <= len(text) && len(holes) < mostHoles {
		best, bestMask, farthest := hole{}, masked, stuck
		for _, h := range holesNear(masked, stuck) {
			if text[h.stop-1] == ',' && faulty.harm() <= h.stop-h.start {
				continue // an item of a list is better kept in its place
			}
			candidate := h.cut(masked)
			if next := m.stuck(candidate); next > max(farthest, h.stop) {
				best, bestMask, farthest = h, candidate, next
			}
		}
		if farthest == stuck {
			return faulty
		}
		holes, masked, stuck = append(holes, best), bestMask, farthest
	}
	if stuck <= len(text) || len(holes) == 0 {
		return faulty
	}
	root := m.grammar.parse(text, masked, timePerFile+timeFor(text))
	for _, h := range holes {
		line := m.grammar.parse(text[h.start:h.stop], original[h.start:h.stop], timePerFile)
		if !root.fill(h, line) {
			return faulty
		}
	}
	return root
}

// stuck returns the end of the last token that the parser takes before an error,
// more than the length of masked if there is no error, or -1 if it cannot afford to look.
func (m *mender) stuck(masked []byte) int {
	const overhead, costOfLog = 500, 5
	if m.effort -= (len(masked) + overhead) * costOfLog; m.effort < 0 {
		return -1
	}
	row, column, found := m.grammar.locateError(masked)
	if !found {
		return len(masked) + 1
	}
	at := 0
	for range row {
		at += bytes.IndexByte(masked[at:], '\n') + 1
	}
	return min(at+column, len(masked))
}

// holesNear offers the line on which the parser got stuck, and the one that follows:
// each whole, and without the brackets that close or open a block.
func holesNear(masked []byte, stuck int) (holes []hole) {
	next := len(masked) - len(bytes.TrimLeft(masked[stuck:], " \t\n"))
	for _, at := range []int{next, stuck} {
		start := bytes.LastIndexByte(masked[:at], '\n') + 1
		raw, _, _ := bytes.Cut(masked[start:], []byte("\n"))
		if len(raw) > longestHole {
			continue
		}
		line := string(raw)
		inner := hole{start + len(line) - len(strings.TrimLeft(line, " \t})]")), start + len(strings.TrimRight(line, " \t{"))}
		for _, h := range []hole{{start, start + len(line)}, inner} {
			if h.stop-h.start >= len("/**/") && !slices.Contains(holes, h) {
				holes = append(holes, h)
			}
		}
	}
	return holes
}

func (h hole) cut(masked []byte) []byte {
	comment := "/*" + strings.Repeat(" ", h.stop-h.start-len("/**/")) + "*/"
	return slices.Concat(masked[:h.start], []byte(comment), masked[h.stop:])
}
