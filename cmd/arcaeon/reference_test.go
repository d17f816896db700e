//go:build unix

package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
)

var update = flag.Bool("update", false, "rewrite docs/VERBS.md from the verb table")

// pluginOf names the first-party plugin that each of these verbs comes from.
var pluginOf = map[string]string{"mcp": "mcp", "report": "report", "sign": "sign", "checkpoint": "sign", "prove": "sign", "check": "sign"}

// notRun matches the examples that never end, or need another shell or a key of the reader's.
var notRun = regexp.MustCompile(`--follow|--listen|zsh|fish|Out-String|\.\.\.$`)

// TestReference holds docs/VERBS.md against the help of every verb, and runs the
// examples in it.
func TestReference(t *testing.T) {
	const path = "../../docs/VERBS.md"
	home := t.TempDir()
	shell := func(t *testing.T, folder, line string, env ...string) string {
		t.Helper()
		cmd := command(t, folder, "bash", "-e", "-o", "pipefail", "-c", line)
		cmd.Env = slices.Concat(cmd.Env, []string{"ARCAEON_HOME=" + home}, env)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%.200s: %v\n%s%s", line, err, out, &stderr)
		}
		return string(out)
	}
	shell(t, home, "for name in mcp report sign; do arcaeon plugin add $name; done")

	var index, pages strings.Builder
	examples := map[string][]string{}
	for _, listed := range regexp.MustCompile(`(?m)^  (\S+) +(.*)`).FindAllStringSubmatch(shell(t, home, "arcaeon help"), -1) {
		name, help := listed[1], shell(t, home, "arcaeon "+listed[1]+" --help")
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", name, listed[2])
		fmt.Fprintf(&pages, "\n## %s\n\n", name)
		if plugin := pluginOf[name]; plugin != "" {
			fmt.Fprintf(&pages, "It needs `arcaeon plugin add %s`.\n\n", plugin)
		}
		fmt.Fprintf(&pages, "```text\n%s```\n", help)
		_, shown, _ := strings.Cut(help, "\nExamples:\n")
		examples[name] = slices.DeleteFunc(strings.Split(shown, "\n"), func(line string) bool { return line == "" || notRun.MatchString(line) })
	}
	page := "# Verbs\n\nThe help of every verb. `make docs` writes this page from the verb table, and the tests run examples of each.\n\n" +
		"A verb that has one of these flags takes its other names too: `--out` and `--output`; `--ns` and `--namespace`; `--format` and `--fmt`; `--witness`, `--pins` and `--pin`.\n\n" +
		"| Verb | Use it to |\n|---|---|\n" + index.String() + pages.String()
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || string(saved) != page {
		t.Errorf("%s is out of date (%v); run make docs", path, err)
	}

	setUp, err := os.ReadFile("testdata/examples.sh")
	if err != nil {
		t.Fatal(err)
	}
	for name, lines := range examples {
		t.Run(name, func(t *testing.T) {
			if len(lines) == 0 {
				t.Fatal("it has no example that can be run")
			}
			witness, folder := hostedtest.Start(), t.TempDir()
			defer witness.Close()
			env := []string{
				"ARCAEON_WITNESS_URL=" + witness.URL, "ARCAEON_KEY=" + hostedtest.Key, "CODEX_HOME=", "CLAUDE_CONFIG_DIR=",
				"PATH=" + filepath.Join(folder, "stubs") + ":" + os.Getenv("PATH"),
			}
			if name != "plugin" { // which builds with Go's caches
				env = append(env, "HOME="+folder, "XDG_DATA_HOME=")
			}
			shell(t, folder, "verb="+name+"\n"+string(setUp), env...)
			shell(t, folder, "set -x\n"+strings.Join(lines, "\n"), env...)
		})
	}
}
