package terminal

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/quote"
)

func FuzzVisibleAndCut(f *testing.F) {
	f.Add("検索e\u0301\x1b\xe2\x80", 5)
	f.Add("ab検", 3)
	f.Fuzz(func(t *testing.T, text string, columns int) {
		safe := quote.Visible(text)
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp) }) {
			t.Fatalf("Visible(%q) = %q", text, safe)
		}
		columns = 1 + columns&63
		if cut := Cut(safe, columns); Width(cut) > columns || (cut == safe) != (Width(safe) <= columns) {
			t.Fatalf("Cut(%q, %d) = %q", safe, columns, cut)
		}
	})
}
