package cite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// A shape is a stretch of text that looks like a citation, in code points. The
// service says nothing of a reporter it has never heard of, so only this shows one.
type shape struct{ start, end int }

// longestShape is far more than any reporter's name needs.
const longestShape = 120

var shapePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,4} ((?:[A-Z][A-Za-z]{0,7}\. ?)+)(?:\d{1,2}(?:st|nd|rd|th|d)\.? ?)?\d{1,5})(?:[^\pL\p{Nd}]|$)`)
})

// notReporters are the codes and months that would make a shape, without periods.
const notReporters = " usc usca uscs cfr jan feb mar apr may jun jul aug sep sept oct nov dec " +
	"january february march april june july august october november december "

func findShapes(text []rune) (shapes []shape) {
	for i := 0; i < len(text); i++ {
		if !startsShape(text, i) {
			continue
		}
		match := shapePattern().FindStringSubmatch(string(text[i:min(i+longestShape, len(text))]))
		if match == nil || strings.Contains(notReporters, " "+strings.ToLower(strings.ReplaceAll(squeeze(match[2]), ".", ""))+" ") {
			continue
		}
		shapes = append(shapes, shape{i, i + len(match[1])}) // a match is ASCII
		i += len(match[1])
	}
	return shapes
}

// startsShape reports whether a word of digits begins at i, and a capital follows.
func startsShape(text []rune, i int) bool {
	if !isDigit(text[i]) || i > 0 && (unicode.IsLetter(text[i-1]) || unicode.IsDigit(text[i-1])) {
		return false
	}
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i+1 < len(text) && text[i] == ' ' && unicode.IsUpper(text[i+1])
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// squeeze drops whitespace, in which spellings of one citation differ.
func squeeze(citation string) string { return strings.Join(strings.Fields(citation), "") }

// uncover takes out of citations what a reader does not see, but what would hide
// them from the service and from findShapes. All other text stays as it is.
func uncover(text string, markdown bool) string {
	if !markdown && !strings.ContainsAny(text, invisible) {
		return text
	}
	seen, from := make([]rune, 0, len(text)), make([]int32, 0, len(text)) // the text as read, and each character's offset
	skipTo, lineStart := 0, true
	for at, r := range text {
		if at < skipTo || r > unicode.MaxASCII && strings.ContainsRune(invisible, r) {
			continue
		}
		if markdown {
			if r == '>' && lineStart || isEmphasis(text, at) {
				continue
			}
			if size := spaceMarkup(text[at:]); size > 0 {
				r, skipTo = ' ', at+size
			}
		}
		if lineStart = r == '\n' || lineStart && pytext.IsSpace(r); pytext.IsSpace(r) {
			r = ' '
		}
		if r != ' ' || len(seen) == 0 || seen[len(seen)-1] != ' ' {
			seen, from = append(seen, r), append(from, int32(at)) //nolint:gosec // at most MaxText
		}
	}
	var out strings.Builder
	done := 0
	for _, s := range findShapes(seen) {
		out.WriteString(text[done:from[s.start]])
		out.WriteString(string(seen[s.start:s.end]))
		done = int(from[s.end-1]) + 1
	}
	out.WriteString(text[done:])
	return out.String()
}

// invisible are the soft hyphen, and the marks of no width.
const invisible = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"

// isEmphasis is also true of an escape and a code mark, but not of the star in a
// page mark such as 48*5, without which two numbers would join.
func isEmphasis(text string, at int) bool {
	if c := text[at]; c != '*' && c != '_' && c != '`' && c != '\\' {
		return false
	}
	return at == 0 || at+1 == len(text) || !isDigit(rune(text[at-1])) || !isDigit(rune(text[at+1]))
}

// spaceMarkup returns the length of the HTML for a space that text starts with.
func spaceMarkup(text string) int {
	if text[0] != '&' && text[0] != '<' {
		return 0
	}
	forms := []string{"&nbsp;", "&#160;", "&thinsp;", "<br>", "<br/>", "<br />"}
	if i := slices.IndexFunc(forms, func(form string) bool { return strings.HasPrefix(text, form) }); i >= 0 {
		return len(forms[i])
	}
	return 0
}
