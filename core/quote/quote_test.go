package quote

import (
	"os/exec"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"tool_call":            "tool_call",
		"2027-01-04T10:00:00Z": "2027-01-04T10:00:00Z",
		"a\n## Integrity":      `aU+000A\#\# Integrity`,
		"<b>[x](http://h)":     `\<b\>\[x\](http\:\/\/h)`,
		"_it_ \u202E":          `\_it\_ U+202E`,
		"1. a":                 `1\. a`,
	} {
		if got := Markdown(text); got != want {
			t.Errorf("Markdown(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Fenced("```\n# out\n"); got != "````text\n```\n# out\n````\n" {
		t.Errorf("got %q", got)
	}
}

func TestAShellReadsBackTheWord(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh")
	}
	for _, word := range []string{"", "a.jsonl", "a b", "it's", "$HOME `x` *", "a\nb", "~", `a\"`} {
		got, err := exec.Command("sh", "-c", "printf '%s|' "+Shell(word)+" end").Output()
		if err != nil || string(got) != word+"|end|" {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	}
}
