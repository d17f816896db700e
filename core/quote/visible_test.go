package quote

import "testing"

func TestVisible(t *testing.T) {
	for text, want := range map[string]string{
		"plain \\ \"text\"":  "plain \\ \"text\"",
		"café 検索 😀 \ufffd":   "café 検索 😀 \ufffd",
		"\x1b[2J\r\n\t\x7f":  `\x1b[2J\r\n\t\x7f`,
		"\u009b\u202e\u2028": `\u009b\u202e\u2028`,
		"a\xffb":             `a\xffb`,
	} {
		if got := Visible(text); got != want {
			t.Errorf("Visible(%q) = %q, want %q", text, got, want)
		}
	}
}
