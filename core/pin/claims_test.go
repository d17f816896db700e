package pin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadClaims(t *testing.T) {
	const bare = `{"rows": 2, "chain": "AB"}`
	legacy := record("ns", 3, "cd")
	sealed := fmt.Sprintf(`%s, "prev": "earlier", "self": %q}`, legacy[:len(legacy)-1], digestOf(legacy))
	first := strings.Replace(sealed, "earlier", genesis, 1)
	for text, want := range map[string]string{
		bare:                                       "2 AB",
		"\ufeff" + bare + "\r\n":                   "2 AB",
		"[" + bare + ",\n" + legacy + "]":          "2 AB, 3 cd ns",
		"[]":                                       "",
		`{"tool": ` + bare + `}`:                   "2 AB tool",
		`{"ok": true, "pin": ` + sealed + `}`:      "3 cd ns",
		legacy + "\n" + record("x", 4, "ef"):       "3 cd ns, 4 ef x, shared",
		`{"rows": 1, "chain": "", "side": "tool"}`: "1 tool",
		`{"tool": ` + bare + `, "agent": ` + sealed + `}`: "3 cd agent ns, 2 AB tool",

		"":                                     "unreadable",
		"{}":                                   "unreadable",
		"[" + bare + ", 1]":                    "unreadable",
		`{"agent": null}`:                      "unreadable",
		`{"chain": "a"}`:                       "unreadable",
		`{"rows": 1}`:                          "unreadable",
		`{"rows": -1, "chain": "a"}`:           "unreadable",
		`{"rows": 1.0, "chain": "a"}`:          "unreadable",
		`{"rows": 1, "rows": 2, "chain": "a"}`: "unreadable",
		`{"rows": 1, "chain": "a", "side": "Tool"}`:          "unreadable",
		`{"rows": 1, "chain": "a", "namespace": 1}`:          "unreadable",
		`{"ok": false, "pin": ` + bare + `}`:                 "unreadable",
		strings.Replace(sealed, `"rows": 3`, `"rows": 4`, 1): "unreadable",
		first + "\n" + first:                                 "unreadable",
		legacy + "\n" + record("ns", `"4"`, "ef"):            "unreadable",
	} {
		path := filepath.Join(t.TempDir(), "pins")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c := ReadClaims(path)
		var parts []string
		for _, p := range c.Pins {
			words := fmt.Sprintln(p.Rows, p.Chain, p.Side)
			if p.Namespace != nil {
				words += *p.Namespace
			}
			parts = append(parts, strings.Join(strings.Fields(words), " "))
		}
		if c.Gap != nil {
			parts = append(parts, string(c.Gap.Reason))
		} else if c.Shared {
			parts = append(parts, "shared")
		}
		if got := strings.Join(parts, ", "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
