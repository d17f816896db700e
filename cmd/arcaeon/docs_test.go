//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	varies       = regexp.MustCompile(`[0-9a-f]{32}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|\d+ ms`)
)

// TestDocs runs the console blocks of each page, in one folder a page. Output
// must be as shown, but for chains, times and durations; a line "…" stands for any lines.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			for _, step := range strings.Split("\n"+strings.TrimSuffix(block[1], "\n"), "\n$ ")[1:] {
				line, want, _ := strings.Cut(step+"\n", "\n")
				got, _ := command(t, folder, "sh", "-c", line).CombinedOutput()
				if commands++; !pattern(want).Match(got) {
					t.Errorf("%s: $ %s\ngot:\n%swant:\n%s", filepath.Base(page), line, got, want)
				}
			}
		}
	}
	if commands == 0 {
		t.Error("no commands found")
	}
}

func pattern(shown string) *regexp.Regexp {
	expression := varies.ReplaceAllLiteralString(regexp.QuoteMeta(shown), "(?:"+varies.String()+")")
	return regexp.MustCompile(`\A` + regexp.MustCompile(`(?m)^ *…\n`).ReplaceAllLiteralString(expression, `(?:.*\n)*`) + `\z`)
}
