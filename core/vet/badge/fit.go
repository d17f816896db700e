package badge

import (
	"html"
	"strings"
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

// unprintable is what XML forbids, and what could hide or reorder the text around
// it. Package unicode's tables change between releases, and a card must not.
var unprintable = [...][2]rune{
	{0, 0x1f}, {0x7f, 0x9f}, {0xad, 0xad}, {0x61c, 0x61c}, {0x200b, 0x200f}, {0x2028, 0x202e}, {0x2060, 0x206f},
	{0xfeff, 0xfeff}, {0xfff0, 0xffff}, {0xe0000, 0x10ffff},
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		for _, span := range unprintable {
			if span[0] <= r && r <= span[1] {
				return '?'
			}
		}
		return r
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
