package baseline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// first and last return a rune of s, or U+FFFD if it is empty.
func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// withoutEscapes removes the terminal codes that chat programs print.
func withoutEscapes(s string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, "\x1b")
		if out.WriteString(before); !found {
			return out.String()
		}
		n := escapeLength(after)
		if s = after[n:]; n == 0 {
			out.WriteByte('\x1b')
		}
	}
}

// escapeLength returns how much of s, which follows an ESC, is a code.
func escapeLength(s string) int {
	switch first(s) {
	case '=', '>':
		return 1
	case '(', ')':
		if strings.ContainsRune("0123456789AB", first(s[1:])) {
			return 2
		}
	case '[':
		rest := strings.TrimLeft(s[1:], "0123456789;?")
		if letter := first(rest) | 0x20; letter >= 'a' && letter <= 'z' {
			return len(s) - len(rest) + 1
		}
	}
	return 0
}

func normalise(s string) string {
	return strings.TrimRight(strings.Join(strings.FieldsFunc(lower(withoutEscapes(s)), pytext.IsSpace), " "), ".!?")
}

// lower is Unicode's full lower-casing, which departs from the simple one for a
// dotted capital I and for a sigma that ends a word.
func lower(s string) string {
	if !strings.ContainsAny(s, "İΣ") {
		return strings.ToLower(s)
	}
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == 'İ':
			out.WriteString("i\u0307")
		case r == 'Σ' && isCased(last(strings.TrimRightFunc(s[:i], ignoresCase))) &&
			!isCased(first(strings.TrimLeftFunc(s[i+len("Σ"):], ignoresCase))):
			out.WriteRune('ς')
		default:
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return out.String()
}

func isCased(r rune) bool {
	return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
}

func ignoresCase(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) ||
		strings.ContainsRune("'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a", r)
}

// contains reports whether needle stands as whole words in text, and not as part
// of a number. Both are normalised. An occurrence is passed over if skip, given
// what precedes it, says so.
func contains(text, needle string, skip func(before string) bool) bool {
	for at := 0; needle != ""; at++ {
		found := strings.Index(text[at:], needle)
		if found < 0 {
			break
		}
		at += found
		before, after := text[:at], text[at+len(needle):]
		goesOn := isWord(first(after)) || (first(after) == '.' || first(after) == ',') && unicode.IsDigit(first(after[1:]))
		if !isWord(last(before)) && last(before) != '.' && !goesOn && !skip(before) {
			return true
		}
	}
	return false
}

// negates reports whether before ends in words that deny what follows them, as
// "not", "isn't the" and "rather than" do.
func negates(before string) bool {
	const reach = 64 // bytes, which keeps a long output linear
	words := strings.Fields(strings.Map(func(r rune) rune {
		if strings.ContainsRune("*_`\"“”($€£", r) {
			return ' '
		}
		return unicode.ToLower(r)
	}, before[max(0, len(before)-reach):]))
	for i := len(words) - 1; i >= 0; i-- {
		switch word := strings.Trim(words[i], "'"); word {
		case "", "a", "an", "the", "in", "at", "on", "be", "been", "equal", "to", "actually", "really":
		case "not", "never", "neither", "nor", "cannot":
			return true
		case "than":
			return i > 0 && (words[i-1] == "rather" || words[i-1] == "other")
		case "of":
			return i > 0 && words[i-1] == "instead"
		default:
			return strings.HasSuffix(word, "n't")
		}
	}
	return false
}

// In these, a blank or an apostrophe is optional, and "*" lets the word go on.
var abstentions = [...]string{
	"i don't know", "i do not know", "no idea", "not enough information", "not sufficient information",
	"cannot determin*", "cannot be determin*", "can't determin*", "can't be determin*",
	"unable to determine", "unable to answer", "unable to know", "unanswerable", "not answerable",
	"impossible to know", "impossible to determine", "impossible to answer", "i'm not sure", "i am not sure",
	"unknown", "unknowable", "n / a", "no way to know*", "no way of know*", "cannot say",
}

// abstains reports whether normalised text declines to answer.
func abstains(text string) bool {
	inWord := false
	for i, r := range text {
		if !inWord {
			for _, phrase := range abstentions {
				if phrase[0] == text[i] && startsWith(text[i:], phrase) {
					return true
				}
			}
		}
		inWord = isWord(r)
	}
	return false
}

func startsWith(text, phrase string) bool {
	for _, c := range []byte(phrase) {
		switch {
		case c == '*':
			return true
		case text != "" && text[0] == c:
			text = text[1:]
		case c != ' ' && c != '\'':
			return false
		}
	}
	return !isWord(first(text))
}
