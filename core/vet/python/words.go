package python

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// word reads a name, a keyword, or a string with a prefix.
func (l *lexer) word(i int) {
	src := l.src
	for wordBytes[src[i]] {
		i++
	}
	switch c := src[i]; {
	case c >= utf8.RuneSelf:
		l.unicodeName(i)
	case (c == '"' || c == '\'') && isStringPrefix(src[l.start:i]):
		l.quoted()
	default:
		l.tok, l.pos = wordToken(src[l.start:i]), i
	}
}

// unicodeName reads the rest of a name, and folds it as Python does: "ｅｖａｌ" is eval.
func (l *lexer) unicodeName(i int) {
	for {
		r, size := utf8.DecodeRuneInString(l.src[i:])
		if !inName(r, i == l.start) {
			break
		}
		i += size
	}
	if i == l.start {
		l.badCharacter(i)
		return
	}
	l.tok, l.pos = tName, i
	l.folded, l.foldedAt = norm.NFKC.String(l.text()), l.start
}

func inName(r rune, first bool) bool {
	switch {
	case r < utf8.RuneSelf:
		return wordBytes[r]
	case unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return !unicode.Is(unicode.Pattern_Syntax, r)
	case r == '\u200c', r == '\u200d', r == '\u30fb', r == '\uff65': // since Unicode 15.1
		return !first
	}
	return !first && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

func (l *lexer) badCharacter(i int) {
	r, size := utf8.DecodeRuneInString(l.src[i:])
	if r == '\\' {
		l.bad(i+1, "a backslash must end its line, and another line must follow")
		return
	}
	l.bad(i+size, fmt.Sprintf("invalid character %#U", r))
}

// number reads a number.
func (l *lexer) number(i int) {
	end, ok := numberEnd(l.src, i)
	rest := end
	for wordBytes[l.src[rest]] {
		rest++
	}
	if rest > end {
		switch wordToken(l.src[end:rest]) {
		case tAnd, tElse, tFor, tIf, tIn, tIs, tNot, tOr: // "1if x else 2" is allowed
		default:
			ok = false
		}
	}
	if l.tok, l.pos = tNumber, end; !ok {
		l.bad(rest, "invalid number")
	}
}

func numberEnd(src string, start int) (end int, ok bool) {
	if base := strings.IndexByte("box", src[start+1]|0x20); src[start] == '0' && base >= 0 {
		i := start + 2
		if src[i] == '_' {
			i++
		}
		end = digitsEnd(src, i, [...]byte{2, 8, 16}[base])
		return end, end > i
	}
	whole := digitsEnd(src, start, 10)
	end = whole
	if src[end] == '.' {
		end = digitsEnd(src, end+1, 10)
	}
	if src[end]|0x20 == 'e' {
		i := end + 1
		if src[i] == '+' || src[i] == '-' {
			i++
		}
		if isDigit(src[i]) {
			end = digitsEnd(src, i, 10)
		}
	}
	if src[end]|0x20 == 'j' {
		end++
	}
	return end, end > whole || src[start] != '0' || strings.Trim(src[start:end], "0_") == ""
}

// digitsEnd passes digits, and single underscores between them.
func digitsEnd(src string, i int, base byte) int {
	for digitValue(src[i]) < base {
		if i++; src[i] == '_' && digitValue(src[i+1]) < base {
			i++
		}
	}
	return i
}

// digitValue is 16 for what is not a hexadecimal digit.
func digitValue(c byte) byte {
	switch lower := c | 0x20; {
	case isDigit(c):
		return c - '0'
	case 'a' <= lower && lower <= 'f':
		return lower - 'a' + 10
	}
	return 16
}
