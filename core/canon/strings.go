package canon

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The two-character escapes of canonical form, and what each stands for.
const (
	shortEscapes = `"\bfnrt`
	shortEscaped = "\"\\\b\f\n\r\t"
)

const hexDigits = "0123456789abcdef"

// nextStop returns the offset of the first stop at or after i. The zeros after
// the text are stops, so there always is one.
func (d *Doc) nextStop(i int) int {
	for {
		if w := word(d.stops, i>>3) >> (i & 7); w != 0 {
			return i + bits.TrailingZeros64(w)
		}
		i += 56
	}
}

// restOfString finishes scanning a string, from a stop inside it.
func (d *Doc) restOfString(i int) (int, difference) {
	var differs difference
	for ; ; i = d.nextStop(i) {
		switch d.src[i] {
		case '"':
			return i + 1, differs
		case '/':
			i, differs = i+1, spelling
		case 'u':
			r, size := unicodeEscape(d.src[i-1:])
			if r < 0 {
				return failAt(i - 1 + size), 0
			}
			if utf16.IsSurrogate(r) {
				d.flaws |= LoneSurrogate
			}
			if r >= ' ' || d.src[i+4] != hexDigits[r&0xf] || strings.IndexByte(shortEscaped, byte(r)) >= 0 {
				differs = spelling
			}
			i += size - 1
		default:
			return failAt(i), 0
		}
	}
}

// unicodeEscape decodes the \uXXXX at the start of s, or the two that make a
// surrogate pair. If it is malformed, r is -1 and size the offset of the fault.
func unicodeEscape(s []byte) (r rune, size int) {
	r, size = hex4(s)
	if r>>10 == 0xd800>>10 && s[6] == '\\' && s[7] == 'u' {
		if low, _ := hex4(s[6:]); low>>10 == 0xdc00>>10 {
			return utf16.DecodeRune(r, low), 12
		}
	}
	return r, size
}

func hex4(escape []byte) (r rune, size int) {
	for size = 2; size < 6; size++ {
		switch c := escape[size]; {
		case c-'0' < 10:
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1, size
		}
	}
	return r, size
}

// decoded returns the content of a scanned string, which lies in
// d.scratch[slot] if it had escapes.
func (d *Doc) decoded(quoted []byte, slot int) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	d.scratch[slot] = appendDecoded(d.scratch[slot][:0], quoted)
	return d.scratch[slot]
}

func appendDecoded(dst, quoted []byte) []byte {
	rest := quoted[1:]
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return append(dst, rest[:len(rest)-1]...)
		}
		dst = append(dst, rest[:i]...)
		r, size := rune(rest[i+1]), 2
		if r == 'u' {
			r, size = unicodeEscape(rest[i:])
		} else if short := strings.IndexByte(shortEscapes, byte(r)); short >= 0 {
			r = rune(shortEscaped[short])
		}
		dst, rest = appendCodePoint(dst, r), rest[i+size:]
	}
}

// appendCodePoint is utf8.AppendRune, but keeps a surrogate.
func appendCodePoint(dst []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(dst, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
	}
	return utf8.AppendRune(dst, r)
}

// AppendString appends s as a canonical JSON string. Bytes that are not UTF-8
// are kept, so that [InvalidUTF8] finds them.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c < utf8.RuneSelf {
			dst = appendCharacter(dst, rune(c), false)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// appendCharacter appends r as it stands inside a string.
func appendCharacter(dst []byte, r rune, ascii bool) []byte {
	if r >= ' ' && r != '"' && r != '\\' && (r <= '~' || !ascii) {
		return appendCodePoint(dst, r)
	}
	if short := strings.IndexRune(shortEscaped, r); short >= 0 {
		return append(dst, '\\', shortEscapes[short])
	}
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return appendCharacter(appendCharacter(dst, high, true), low, true)
	}
	return append(dst, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&0xf], hexDigits[r>>4&0xf], hexDigits[r&0xf])
}

// respellString appends the scanned string that opens at i. Only the escapes
// at its stops can differ from canonical form.
func (d *Doc) respellString(dst []byte, i int, ascii bool) []byte {
	dst = append(dst, '"')
	for i++; ; {
		stop := d.nextStop(i)
		if d.src[stop] == '"' {
			return append(appendRun(dst, d.src[i:stop], ascii), '"')
		}
		dst = appendRun(dst, d.src[i:stop-1], ascii)
		r, size := '/', 2
		if d.src[stop] == 'u' {
			r, size = unicodeEscape(d.src[stop-1:])
		}
		dst, i = appendCharacter(dst, r, ascii), stop-1+size
	}
}

// appendRun appends part of a string that is canonical as it stands.
func appendRun(dst, run []byte, ascii bool) []byte {
	if !ascii {
		return append(dst, run...)
	}
	for _, r := range string(run) {
		if r <= '~' {
			dst = append(dst, byte(r))
		} else {
			dst = appendCharacter(dst, r, true)
		}
	}
	return dst
}
