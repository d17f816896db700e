//go:build interop

package interop

import (
	"slices"
	"strings"
	"testing"
)

// throughJQ logs rows, and returns the path of the ledger as jq rewrote it.
func throughJQ(t *testing.T, rows []string, args ...string) string {
	t.Helper()
	need(t, "jq")
	path := tempLedger(t)
	logRows(t, path, rows...)
	original := read(t, path)
	rewritten := run(command(t, "jq", args...), original).succeeded(t)
	if rewritten == original {
		t.Fatal("jq changed nothing")
	}
	write(t, path, rewritten)
	return path
}

func TestJQRespellingStillVerifies(t *testing.T) {
	t.Parallel()
	rows := []string{
		`{"tool": "search", "args": {"z": [1, -2.5, 1e-07, 0.1, null, true], "a": {}}}`,
		`{"é": "café 検索 😀", "😀": "\u007f\u0000\u001f\b\f\n\r\t", "\uffff": "\"\\/\u2028"}`,
		`{"largest": 9007199254740992, "third": 0.3333333333333333, "empty": [[], ""]}`,
	}
	for _, args := range []string{"-c .", "-S -c -a ."} {
		t.Run(args, func(t *testing.T) {
			if r := wantVerified(t, throughJQ(t, rows, strings.Fields(args)...)); r.Rows != len(rows) {
				t.Errorf("%d rows, want %d", r.Rows, len(rows))
			}
		})
	}
}

func TestJQDamageIsExplained(t *testing.T) {
	t.Parallel()
	for note, args := range map[string][]string{
		// From version 1.7, jq keeps a number's spelling unless it computes with it.
		"jq rewrite numbers": {"-c", ".amount += 0"},
		"pretty-printed":     {"."},
	} {
		t.Run(note, func(t *testing.T) {
			r := verify(t, throughJQ(t, []string{`{"amount": 1.0}`}, args...))
			noted := slices.ContainsFunc(r.Notes, func(n string) bool { return strings.Contains(n, note) })
			if r.Verdict != "BROKEN" || r.result.code != 1 || !noted {
				t.Errorf("want BROKEN with the note, got %v", r.result)
			}
		})
	}
}
