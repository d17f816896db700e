package sheet

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Every row has digests, and a short number is in most of them by chance. So a
// word under shortWord long does not count inside digestSize hex digits.
const (
	shortWord  = 8
	digestSize = 32
)

// A search finds the lines that hold all of some words, in any letter case. It
// keeps its last result, which serves while other filters change.
type search struct {
	text  string
	found []bool

	doc           canon.Doc
	folded, plain []byte
}

// find returns nil if text has no words.
func (s *search) find(lines []line, text string) []bool {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return nil
	}
	if text == s.text {
		return s.found
	}
	words := bytes.Fields([]byte(text))
	ascii := !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	s.text, s.found = text, make([]bool, len(lines))
	for i := range lines {
		s.found[i] = s.holdsAll(lines[i].text, words, ascii)
	}
	return s.found
}

// holdsAll looks in the line as it is spelled, and in what its escapes stand for.
func (s *search) holdsAll(text []byte, words [][]byte, ascii bool) bool {
	if bytes.IndexByte(text, '\\') >= 0 && s.doc.Parse(text) == nil {
		s.plain = appendStrings(append(s.plain[:0], text...), s.doc.Root())
		text = s.plain
	}
	s.folded = appendLowerASCII(s.folded[:0], text)
	if !ascii {
		s.folded = lowerOthers(s.folded)
	}
	for _, word := range words {
		if !holds(s.folded, word) {
			return false
		}
	}
	return true
}

func appendStrings(dst []byte, v canon.Value) []byte {
	if v.Kind() == canon.String {
		return v.AppendText(append(dst, '\n'))
	}
	for key, member := range v.Members() {
		dst = appendStrings(append(append(dst, '\n'), key...), member)
	}
	for item := range v.Items() {
		dst = appendStrings(dst, item)
	}
	return dst
}

// appendLowerASCII takes eight bytes at a time: in WebAssembly, bytes.ToLower
// alone would take ten times as long as the search.
func appendLowerASCII(dst, text []byte) []byte {
	const each = 0x0101010101010101
	size := len(dst) + len(text)
	rest := append(append(dst, text...), make([]byte, 8)...)
	for at := len(dst); at < size; at += 8 {
		w := binary.LittleEndian.Uint64(rest[at:])
		low := w & (each * 0x7f)
		upper := (low + each*(0x80-'A')) &^ (low + each*(0x7f-'Z')) &^ w & (each * 0x80)
		binary.LittleEndian.PutUint64(rest[at:], w|upper>>2)
	}
	return rest[:size]
}

// lowerOthers lowers what lies between the first and last bytes that are not ASCII.
func lowerOthers(text []byte) []byte {
	start, end := 0, len(text)
	for start < end && text[start] < utf8.RuneSelf {
		start++
	}
	for start < end && text[end-1] < utf8.RuneSelf {
		end--
	}
	lowered := append(bytes.ToLower(text[start:end]), text[end:]...)
	return append(text[:start], lowered...)
}

func holds(text, word []byte) bool {
	if len(word) >= shortWord || hexRun(word, 0, 1) < len(word) {
		return bytes.Contains(text, word)
	}
	for {
		at := bytes.Index(text, word)
		if at < 0 {
			return false
		}
		after := hexRun(text, at, 1)
		if hexRun(text, at-1, -1)+after < digestSize {
			return true
		}
		text = text[at+after:]
	}
}

// hexRun counts the hex digits from text[at] on, in the direction of step.
func hexRun(text []byte, at, step int) (n int) {
	for ; at >= 0 && at < len(text) && (text[at]-'0' <= 9 || text[at]-'a' <= 5); at += step {
		n++
	}
	return n
}
