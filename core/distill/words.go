package distill

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// wanted is what to keep first.
type wanted struct {
	words  [][]byte // of the query, folded
	errors bool
}

func wantedBy(opts Options) wanted {
	want, seen := wanted{errors: opts.Fill}, map[string]bool{}
	for rest := fold(nil, []byte(opts.Query), false); len(rest) > 0; {
		first, _ := utf8.DecodeRune(rest)
		end := bytes.IndexFunc(rest, func(r rune) bool { return classOf(r) != classOf(first) })
		if end < 0 {
			end = len(rest)
		}
		if word := rest[:end]; classOf(first) != separator && !seen[string(word)] {
			want.words, seen[string(word)] = append(want.words, word), true
		}
		rest = rest[end:]
	}
	return want
}

type class int

const (
	separator class = iota
	spaced          // part of a word
	unspaced        // of a script that puts nothing between words, so a word matches anywhere
)

func classOf(r rune) class {
	switch {
	case r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return spaced
	}
	return separator
}

// lowerASCII is 0 for a byte that [fold] has to look at more closely.
var lowerASCII = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		table[c] = byte(unicode.ToLower(c))
	}
	table['\\'] = 0
	return table
}()

// fold appends text in lower case. If it is JSON, its escapes are undone as far
// as words need.
func fold(dst, text []byte, json bool) []byte {
	for len(text) > 0 {
		at := len(dst)
		dst = slices.Grow(dst, len(text))
		out, plain := dst[at:at+len(text)], 0
		for ; plain < len(text) && lowerASCII[text[plain]] != 0; plain++ {
			out[plain] = lowerASCII[text[plain]]
		}
		if dst, text = dst[:at+plain], text[plain:]; len(text) == 0 {
			break
		}
		r, size := utf8.DecodeRune(text)
		if json && r == '\\' && len(text) >= 6 && text[1] == 'u' {
			code, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
			r, size = rune(code), 6
		} else if json && r == '\\' && len(text) >= 2 {
			r, size = ' ', 2
		}
		dst, text = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r))), text[size:]
	}
	return dst
}

// occurs reports whether word is in text at a place that accept allows.
func occurs(text, word []byte, accept func(before, after []byte) bool) bool {
	for from := 0; ; from++ {
		i := bytes.Index(text[from:], word)
		if i < 0 {
			return false
		}
		if from += i; accept(text[:from], text[from+len(word):]) {
			return true
		}
	}
}

func hasWord(text, word []byte) bool {
	return occurs(text, word, func(before, after []byte) bool {
		first, _ := utf8.DecodeRune(word)
		left, _ := utf8.DecodeLastRune(before)
		right, _ := utf8.DecodeRune(after)
		return classOf(left) != spaced && classOf(right) != spaced || classOf(first) == unspaced
	})
}
