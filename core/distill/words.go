package distill

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wanted is what to keep first.
type wanted struct {
	words  [][]byte // of the query, folded
	errors bool
}

var errorWords = [...]string{"error", "fail", "fatal", "panic", "exception", "traceback", "critical", "denied",
	"refused", "timed out", "abort", "segfault", "killed", "severe", "err!"}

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

// fold appends text in lower case. If it is JSON, its escapes are undone as far
// as words need.
func fold(dst, text []byte, json bool) []byte {
	for len(text) > 0 {
		at := len(dst)
		dst = slices.Grow(dst, len(text))
		out, plain := dst[at:at+len(text)], 0
		for i, c := range text {
			if c >= utf8.RuneSelf || c == '\\' {
				break
			}
			var lower byte
			if c-'A' < 26 {
				lower = 'a' - 'A'
			}
			out[i], plain = c+lower, i+1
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

// reportsError passes over what only says that there was none, such as
// "error": null, failed=0 and 0 errors.
func reportsError(text []byte) bool {
	return slices.ContainsFunc(errorWords[:], func(word string) bool {
		return occurs(text, []byte(word), func(before, after []byte) bool {
			if s := " " + string(before[max(len(before)-4, 0):]); strings.HasSuffix(s, " 0 ") || strings.HasSuffix(s, " no ") {
				return false
			}
			after = bytes.TrimLeft(after[:min(len(after), 40)], `abcdefghijklmnopqrstuvwxyz_"`)
			if len(after) == 0 || after[0] != ':' && after[0] != '=' {
				return true
			}
			value := bytes.TrimLeft(after[1:], " ")
			if len(value) > 0 && (value[0] == '[' || value[0] == '{') { // its inside may start on the next line
				return !bytes.HasPrefix(bytes.TrimLeft(value[1:], jsonSpace), []byte{closer(value[0])})
			}
			if end := bytes.IndexAny(value, ",;\r\n"); end >= 0 {
				value = value[:end]
			}
			if after[0] == '=' {
				value, _, _ = bytes.Cut(value, []byte(" "))
			}
			return !slices.Contains([]string{"null", "nil", "none", "false", "0", `""`}, string(bytes.TrimRight(value, " }]")))
		})
	})
}
