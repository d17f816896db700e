package dedup

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendGuard appends a key that two folded texts share only if they have the
// same numbers, the same symbols and as many negations.
func appendGuard(dst []byte, folded string) []byte {
	dst = append(appendNumbers(dst, folded), 0)
	dst = append(appendSymbols(dst, folded), 0)
	return strconv.AppendInt(dst, int64(negations(folded)), 10)
}

func digitAt(text string, at int) bool { return at >= 0 && at < len(text) && isDigit(rune(text[at])) }

// appendNumbers appends each match of [-+]?[0-9]+([.,][0-9]+)*, and a blank.
func appendNumbers(dst []byte, text string) []byte {
	for at := 0; at < len(text); at++ {
		if !digitAt(text, at) {
			continue
		}
		start := at
		if at > 0 && (text[at-1] == '-' || text[at-1] == '+') {
			start--
		}
		for digitAt(text, at) || digitAt(text, at+1) && (text[at] == '.' || text[at] == ',') {
			at++
		}
		dst = append(append(dst, text[start:at]...), ' ')
	}
	return dst
}

// appendSymbols appends the symbols and marks, the numerals of other scripts,
// and the punctuation that works as a symbol.
func appendSymbols(dst []byte, text string) []byte {
	for at, r := range text {
		if r == ' ' || r >= 'a' && r <= 'z' || isDigit(r) || r >= utf8.RuneSelf && isLetter(r) {
			continue
		}
		if unicode.IsSymbol(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r) ||
			worksAsSymbol(text[:at], r, text[at+utf8.RuneLen(r):]) {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// worksAsSymbol reports whether r, which Unicode calls punctuation, changes a
// value or an operator where it stands: 5%, x != y, .5, a * b, 6/2, –500,
// -$500, !ready, C#.
func worksAsSymbol(before string, r rune, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch r {
	case '%', '‰', '٪':
		return true
	case '!':
		return next == '=' || opensOperand(last, next)
	case '#':
		return isLetter(last) && !inWord(next)
	case '-':
		return unicode.Is(unicode.Sc, next) || next == '.' && digitAt(after, 1)
	case '.':
		return digitAt(after, 0) && !inWord(last) && last != '.'
	case '*', '/':
		spaced := strings.HasPrefix(after, " ") && strings.HasSuffix(before, " ") && strings.TrimRight(before, " ") != ""
		return spaced || digitAt(before, len(before)-1) && digitAt(after, 0)
	case '‐', '‒', '–':
		return digitAt(after, 0) || unicode.Is(unicode.Sc, next)
	}
	return false
}

// opensOperand reports whether a ! between last and next negates what follows.
func opensOperand(last, next rune) bool {
	return !inWord(last) && last != '!' && (next == '(' || inWord(next))
}

// negations counts the negating words, and the words that end in n't.
func negations(text string) (count int) {
	for at := 0; at < len(text); {
		end := wordEnd(text, at)
		switch text[at:end] {
		case "no", "not", "never", "none", "nor", "cannot", "without":
			count++
		case "t":
			if strings.HasSuffix(text[:at], "n'") || strings.HasSuffix(text[:at], "n’") {
				count++
			}
		}
		_, size := utf8.DecodeRuneInString(text[end:])
		at = end + size
	}
	return count
}
