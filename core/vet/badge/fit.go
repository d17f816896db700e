package badge

import (
	"html"
	"strings"
	"unicode"
)

// glyphWidth is the advance of a monospaced letter, in ems. Common fonts have
// 0.55 to 0.602.
const glyphWidth = 0.61

// cells returns how many letters' room r may take. Past the alphabets that
// monospaced fonts cover, a viewer falls back on a font of any width.
func cells(r rune) int {
	if r < 0x530 || r == '…' || r == '—' {
		return 1
	}
	return 2
}

func width(text string) (n int) {
	for _, r := range text {
		n += cells(r)
	}
	return n
}

// printable replaces what XML forbids, and what could hide or reorder the text
// around it: controls, format characters and bytes that are not UTF-8.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, text)
}

// cut shortens text to room cells, and marks where it did.
func cut(text string, room int) string {
	if width(text) <= room {
		return text
	}
	for i, r := range text {
		if room -= cells(r); room < 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// fit returns text as XML, and the font size at which it fits into so many
// pixels. Text is made smaller before any of it is cut.
func fit(text string, pixels, size, least float64) (xml string, fitted float64) {
	text = printable(text)
	room := func() int { return int(pixels / (size * glyphWidth)) }
	for size > least && width(text) > room() {
		size -= 0.5
	}
	return html.EscapeString(cut(text, room())), size
}
