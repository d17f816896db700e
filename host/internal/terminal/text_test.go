package terminal

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain \\ \"text\"":  "plain \\ \"text\"",
		"café 検索 😀 \ufffd":   "café 検索 😀 \ufffd",
		"\x1b[2J\r\n\t\x7f":  `\x1b[2J\r\n\t\x7f`,
		"\u009b\u202e\u2028": `\u009b\u202e\u2028`,
		"a\xffb":             `a\xffb`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzEscapeAndCut(f *testing.F) {
	f.Add("検索e\u0301\x1b\xe2\x80", 5)
	f.Add("ab検", 3)
	f.Fuzz(func(t *testing.T, text string, columns int) {
		safe := Escape(text)
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp) }) {
			t.Fatalf("Escape(%q) = %q", text, safe)
		}
		columns = 1 + columns&63
		if cut := Cut(safe, columns); Width(cut) > columns || (cut == safe) != (Width(safe) <= columns) {
			t.Fatalf("Cut(%q, %d) = %q", safe, columns, cut)
		}
	})
}
