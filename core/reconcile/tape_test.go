package reconcile

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLoading(t *testing.T) {
	rows := honest(Tool, 3)
	text := textOf(rows...)
	lines := strings.SplitAfter(text, "\n")
	changed := func(old, with string) string {
		return textOf(rows[0], strings.Replace(rows[1], old, with, 1), rows[2])
	}
	padded := lines[0] + "\u00a0" + lines[1] + lines[2]
	for _, c := range []struct{ name, tool, want, ending string }{
		{"honest", text, "", ""},
		{"BOM, CRLF and blank lines", "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n"), "", ""},
		{"no last LF", strings.TrimSpace(text), "", ""},
		{"recovered", textOf(slices.Insert(slices.Clone(rows), 1, `{"op": "torn_tail_recovered"}`)...), "", ""},
		{"no rows", "\n", "MISSING 1 tool/agent, MISSING 2 tool/agent, MISSING 3 tool/agent", ""},
		{"too deep", "x\n" + text + strings.Repeat("[", 600) + "\n", "unreadable(tape_b)", "[nesting_too_deep]"},
		{"repeat, then junk", text + `{"a": {"b": 1, "b": 2}, x` + "\n", "unreadable(tape_b)", "[duplicate_key_unparseable]"},
		{"no repeat, then junk", text + `{"a": {"b": "b"}, "b": ["a", "a"], x` + "\n", "ALTERED 4 tool/tool", ""},
		{"repeated key", strings.Replace(text, `"idx": 2`, `"idx": 2, "idx": 2`, 1), "ALTERED 2 tool/tool", ""},
		{"torn", text[:len(text)-20], "bounded(tape_b)", ""},
		{"torn first row", text[:20], "bounded(tape_b)", ""},
		{"inexact", changed(`"idx"`, `"n": 0.10000000000000001, "idx"`), "bounded(tape_b)", ""},
		{"edited and torn", lines[0] + lines[2] + `{"evt`, "ALTERED 2 tool/tool", ""},
		{"unchained start", rows[0] + "\n" + text, "ALTERED 1 tool/tool", ""},
		{"junk first", "junk\n" + text, "ALTERED 1 tool/tool", ""},
		{"only junk", "junk\n", "ALTERED 1 tape_b/tape_b", ""},
		{"padded", padded, "unreadable(tape_b)", "[whitespace_outside_json]"},
		{"padded and edited", padded + lines[0], "ALTERED 4 tool/tool", ""},
		{"no idx", changed(`"idx"`, `"n"`), "name_not_found(idx)", ""},
		{"no resp", changed(`"resp"`, `"n"`), "MISSING 2 tool/agent", ""},
		{"idx 0", changed(`"idx": 2`, `"idx": 0`), "unreadable(tape_b)", ""},
		{"idx 2.0", changed(`"idx": 2`, `"idx": 2.0`), "unreadable(tape_b)", ""},
		{"resp a number", changed(`"resp"`, `"resp": 1, "n"`), "unreadable(tape_b)", ""},
		{"another format", changed("tape/1", "tape/2"), "unreadable(tape_b)", ""},
		{"two sides", changed(`"tool"`, `"agent"`), "unreadable(tape_b)", "its own tape"},
		{"the same side", textOf(honest(Agent, 3)...), "missing(the tool tape)", ""},
	} {
		dir := t.TempDir()
		r := Files(atRest(t, dir, "a", textOf(honest(Agent, 3)...)), atRest(t, dir, "b", c.tool), nil)
		if got := brief(r); got != c.want || !strings.HasSuffix(r.Reason(), c.ending) || (r.Verdict.ExitCode() == 0) != (c.want == "") {
			t.Errorf("%s: got %q, want %q: %s", c.name, got, c.want, r.Summary())
		}
	}
}

func TestPathsThatAreNoFiles(t *testing.T) {
	dir := t.TempDir()
	if got := brief(Files(filepath.Join(dir, "absent"), dir, nil)); got != "missing(tape_a), unreadable(tape_b)" {
		t.Error(got)
	}
}
