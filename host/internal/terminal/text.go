package terminal

import (
	"unicode"

	"golang.org/x/text/width"
)

func runeWidth(r rune) int {
	if r < 0x300 {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Width returns how many columns escaped text takes.
func Width(s string) (columns int) {
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

// Cut shortens escaped text to a number of columns, and marks the cut.
func Cut(s string, columns int) string {
	used, fits := 0, 0
	for i, r := range s {
		if used < columns {
			fits = i
		}
		if used += runeWidth(r); used > columns {
			return s[:fits] + "…"
		}
	}
	return s
}
