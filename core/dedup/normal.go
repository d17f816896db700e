package dedup

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// A normal is all that matters of a text. Texts with the same one always match.
type normal struct {
	guard string // what texts must share to match at all
	form  string // the folded words, joined by one blank
	bare  string // if there are no words, the text with its space collapsed
}

// A normaliser holds the buffers of one goroutine.
type normaliser struct{ form, guard []byte }

func (n *normaliser) normalise(text string) normal {
	folded := fold(text)
	n.form = appendWords(n.form[:0], folded)
	n.guard = appendGuard(n.guard[:0], folded)
	result := normal{guard: string(n.guard), form: string(n.form)}
	if result.form == "" {
		result.bare = strings.Join(strings.FieldsFunc(text, pytext.IsSpace), " ")
	}
	return result
}

// fold applies NFKC, and then full case folding.
func fold(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return strings.Map(foldCherokee, cases.Fold().String(norm.NFKC.String(text)))
		}
	}
	return strings.ToLower(text)
}

// foldCherokee gives capitals, as Unicode does. cases.Fold swaps the two cases.
func foldCherokee(r rune) rune {
	if r >= 0x13f8 && r <= 0x13fd || r >= 0xab70 && r <= 0xabbf {
		return unicode.ToUpper(r)
	}
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// inWord reports whether a character of folded text is part of a word.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= 'a' && r <= 'z' || isDigit(r) || r == '_'
	}
	return isLetter(r) || unicode.IsNumber(r)
}

// isLetter is unicode.IsLetter, without a search for the common scripts.
func isLetter(r rune) bool {
	if r > 0xffff {
		return unicode.IsLetter(r)
	}
	return basicLetters()[r]
}

var basicLetters = sync.OnceValue(func() *[0x10000]bool {
	letters := new([0x10000]bool)
	for _, span := range unicode.Letter.R16 {
		for r := int(span.Lo); r <= int(span.Hi); r += int(span.Stride) {
			letters[r] = true
		}
	}
	return letters
})

// wordEnd returns the end of the word at text[at:], which is at if there is none.
func wordEnd(text string, at int) int {
	for at < len(text) {
		if c := text[at]; c >= 'a' && c <= 'z' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !inWord(r) {
			break
		}
		at += size
	}
	return at
}

func appendWords(dst []byte, folded string) []byte {
	for at := 0; at < len(folded); {
		end := wordEnd(folded, at)
		if end > at && len(dst) > 0 {
			dst = append(dst, ' ')
		}
		dst = append(dst, folded[at:end]...)
		_, size := utf8.DecodeRuneInString(folded[end:])
		at = end + size
	}
	return dst
}
