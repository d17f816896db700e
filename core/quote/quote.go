// Package quote keeps users' text inert on a screen, and in a Markdown page, a
// spreadsheet or a shell command.
package quote

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unicode"
)

// markup matches what Markdown could read as more than text within a line: its
// punctuation, an underscore at a word's edge, a bare link, and a list's marker.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\\\\`*\\[\\]<>&#|~$@]|\\b_+|_+\\b|://|(?i:www)\\.|^ *(?:[-+]|\\d+[.)](?: |$))")
})

// Markdown returns s as Markdown that shows s, on one line.
func Markdown(s string) string {
	if s == "" || strings.TrimSpace(s) != s {
		s = `"` + s + `"`
	}
	var visible strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			visible.WriteRune(r)
		} else {
			fmt.Fprintf(&visible, "%U", r)
		}
	}
	return markup().ReplaceAllStringFunc(visible.String(), func(match string) string {
		var escaped strings.Builder
		for _, r := range match {
			if unicode.IsPunct(r) || unicode.IsSymbol(r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

// Fenced returns text as a code block that it cannot end.
func Fenced(text string) string {
	longest := 2
	for _, run := range regexp.MustCompile("```+").FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// Shell returns word as one argument for a POSIX shell, quoted if it needs that.
func Shell(word string) string {
	if isPlain(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// ShellPath is [Shell] for a path that this system's own shell will read.
func ShellPath(path string) string {
	if runtime.GOOS != "windows" {
		return Shell(path)
	}
	path = strings.ReplaceAll(path, `\`, "/") // a backslash is an escape to some shells there
	if isPlain(path) {
		return path
	}
	return `"` + path + `"`
}

func isPlain(word string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:+"
	return word != "" && strings.Trim(word, plain) == ""
}
