// Package report writes vet's grades as JSON, as text for people, and as SARIF.
package report

import (
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/vet"
)

// JSON writes a value in UTF-8, indented by two spaces. Characters that cannot
// be seen are escaped, so that it is harmless on a terminal too.
func JSON(w io.Writer, value any) error {
	text, err := canon.Form{KeepOrder: true, Indent: 2}.Line(value)
	if err != nil {
		return err
	}
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		switch {
		case r <= '~':
			out = append(out, byte(r))
		case unicode.IsGraphic(r):
			out = append(out, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	_, err = w.Write(out)
	return err
}

// locate returns a place as it is found from where the scan was run.
func locate(g *vet.TargetGrade, file string, line int) string {
	if line < 1 {
		return path.Join(g.Folder, file)
	}
	return fmt.Sprintf("%s:%d", path.Join(g.Folder, file), line)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// unreadReason is the reason, with the last line if more than one is unread.
func unreadReason(u vet.Unread) string {
	if u.EndLine > u.Line {
		return fmt.Sprintf("%s (to line %d)", strings.TrimSuffix(u.Reason, "."), u.EndLine)
	}
	return u.Reason
}
