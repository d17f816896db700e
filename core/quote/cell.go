package quote

import (
	"encoding/json"
	"strings"
	"unicode"
)

// Cell returns the text of a CSV cell, made [Printable] and with a quote before
// what a spreadsheet would take for a formula. One that is set to split at
// semicolons starts a cell after each, so those places count too.
func Cell(cell string) string {
	if strings.Trim(cell, "0123456789+-.eE") == "" && json.Valid([]byte(cell)) {
		return cell // a number
	}
	parts := strings.Split(Printable(cell), ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// Printable puts spaces in place of control characters.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
