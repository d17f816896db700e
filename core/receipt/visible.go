package receipt

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// visible returns s, quoted if it has anything but visible characters and single
// spaces.
func visible(s string) string {
	previous := 'x'
	for _, r := range s {
		if !strconv.IsGraphic(r) || r == unicode.ReplacementChar || unicode.IsSpace(r) && unicode.IsSpace(previous) {
			return quoted(s)
		}
		previous = r
	}
	return s
}

// quoted also spells out a run of spaces, which could push text to where a
// wrapped line starts.
func quoted(s string) string {
	var out strings.Builder
	previous := 'x'
	for _, r := range strconv.QuoteToGraphic(s) {
		if unicode.IsSpace(r) && unicode.IsSpace(previous) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

func isWord(s string) bool {
	return s != "" && !strings.ContainsAny(s, `"=[]`) && !strings.ContainsFunc(s, unicode.IsSpace) && visible(s) == s
}

// word returns s, quoted unless it is one word.
func word(s string) string {
	if isWord(s) {
		return s
	}
	return quoted(s)
}
