package ledger

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestChainVector(t *testing.T) {
	// The second half of this hash starts the Merkle entry of the same row.
	sum := hexSum(`genesis{"a": 1}`)
	if sum[32:] != "3850215acff2c63a755f21b516920bfb" {
		t.Fatalf("the hash is %s", sum)
	}
	r := verifyText(`{"chain":"`+sum[:32]+`","a":1}`, Options{})
	if wantIntact(t, r, 1); r.Head() != sum[:32] {
		t.Errorf("the head is %s", r.Head())
	}
}

// Each line stands between two honest rows, of which the second follows next.
func TestEachKindOfLine(t *testing.T) {
	first := seal(Genesis, `{"n": 1}`)
	prev := statedChain(first)
	good := chainFor(prev, `{"a": 1}`)
	for _, c := range []struct {
		line, words, next string
		rows, chained     int64
	}{
		{strings.Repeat("[", 513), "nested too deeply", prev, 0, 0},
		{`{"chain": "x", "a": ` + strings.Repeat("[", 512) + strings.Repeat("]", 512) + "}", "nested too deeply", prev, 0, 0},
		{`junk`, "unparseable", prev, 0, 0},
		{`{"a": 1`, "unparseable", prev, 0, 0},
		{`{} {}`, "unparseable", prev, 0, 0},
		{"\x00\x00", "unparseable", prev, 0, 0},
		{"\f", "unparseable", prev, 0, 0},
		{`[{"chain": "x"}]`, "not a JSON object", prev, 0, 0},
		{`null`, "not a JSON object", prev, 0, 0},
		{`{"a": {"chain": "x"}}`, "unchained row after chain began", prev, 1, 0},
		{`{"chain": null}`, "unchained row after chain began", prev, 1, 0},
		{`{"chain": 7}`, "non-string chain value", "", 1, 1},
		{"{\"chain\": false, \"a\": \"\xff\"}", "non-string chain value", "", 1, 1},
		{"{\"a\": \"\xff\", \"a\": 1, \"chain\": \"x\"}", "invalid UTF-8", "x", 1, 1},
		{`{"a": [{"k": 1, "\u006b": 1}], "chain": "x"}`, "duplicate key 'k'", "x", 1, 1},
		{`{"chain": "x", "chain": "y"}`, "duplicate key 'chain'", "y", 1, 1},
		{`{"a": 2, "chain": "` + good + `"}`, "chain mismatch", good, 1, 1},
		{`{"a": 1.0, "chain": "` + good + `"}`, "chain mismatch", good, 1, 1},
		{`{"a": 1, "chain": "` + strings.ToUpper(good) + `"}`, "chain mismatch", strings.ToUpper(good), 1, 1},
		{`{"a": 1, "chain": "` + good + `0"}`, "chain mismatch", good + "0", 1, 1},
		{`{"a": 1e-400, "chain": ""}`, "chain mismatch", "", 1, 1},
		{fmt.Sprintf(`{"ch\u0061in":"\u%04x%s" , "a":1}`, good[0], good[1:]), "", good, 1, 1},
		{seal(prev, `{"a": [49.00, 1E2, NaN, "\ud800", {"chain": 1}]}`), "", chainFor(prev, `{"a": [49.0, 100.0, NaN, "\ud800", {"chain": 1}]}`), 1, 1},
		{" \t\r", "", prev, 0, 0},
	} {
		want := outcome{verdict: verdict.Verified, scope: ScopeFull, rows: 2 + c.rows, chained: 2 + c.chained}
		if c.words != "" {
			want.verdict, want.breaks, want.firstBreak = verdict.Broken, 1, "line 3: "+c.words
		}
		text := joinLines(first, "", c.line, seal(c.next, `{"n": 3}`))
		for _, r := range []*Report{verifyText(text, Options{}), verifyText(text, Options{Strict: true}), verifyInChunks(text, 1, Options{})} {
			if got := outcomeOf(r); got != want || r.Gap != nil || *r.OK != (c.words == "") {
				t.Errorf("%.80q:\n got %v\nwant %v", c.line, got, want)
			}
		}
	}
}

func TestScopesAndStrictMode(t *testing.T) {
	row := seal(Genesis, `{"n": 1}`)
	inexact := seal(Genesis, `{"n": 1000000000000000063.0}`)
	declared := seal("x", declarationOf(3, `{"chain": "x"}`, "why", ""))
	for _, c := range []struct{ text, scope, note, strict string }{
		{"", "empty", "", ""},
		{"\n \r\n\t", "empty", "", ""},
		{joinLines(`{}`, `{"chain": null}`, row), "bounded_prechain_skipped", "(2)", "line 1: unchained (prechain) row rejected in strict mode"},
		{`{}`, "bounded_prechain_skipped", "(1)", "line 1: unchained (prechain) row rejected in strict mode"},
		{joinLines("", inexact), "bounded_inexact_number", "line 2", "line 2: inexact number"},
		{seal(Genesis, `{"n": 1e-400}`), "bounded_inexact_number", "line 1", "line 1: inexact number"},
		{joinLines(row, "", `{"chain": "x"}`, declared), "bounded_declared_break", "(1)", "line 3: chain mismatch"},
		{row + "\n" + `{"a": "b`, "bounded_torn_tail", "line 2", "line 2: unparseable"},
		{row + "\n\x00\x00", "bounded_torn_tail", "line 2", "line 2: unparseable"},
		{row + "\n{\"a\x00\x00", "bounded_torn_tail", "line 2", "line 2: unparseable"},
		{row + "\n\x00\x00{\"a", "bounded_torn_tail", "line 2", "line 2: unparseable"},
		{row + "\n \x00\x00{\"a", "bounded_torn_tail", "line 2", "line 2: unparseable"},
		{row + "\x00", "bounded_torn_tail", "line 1", "line 1: unparseable"},
		{"{", "bounded_torn_tail", "line 1", "line 1: unparseable"},
		{
			joinLines("{}", inexact, `{"chain": "x"}`, declared) + "{", "bounded_prechain_skipped+declared_break+inexact_number+torn_tail",
			"line 5", "line 1: unchained (prechain) row rejected in strict mode",
		},
	} {
		r, reason := verifyText(c.text, Options{}), verdict.ReasonBounded
		if c.scope == ScopeEmpty {
			reason = verdict.ReasonEmpty
		}
		if r.Verdict != verdict.CouldNotLook || r.OK != nil || r.Scope != c.scope || r.Breaks != 0 || r.Reason != reason || r.Where != "test" {
			t.Errorf("%q: got %v and %+v, want scope %s", c.text, outcomeOf(r), r.Gap, c.scope)
		}
		if !strings.Contains(strings.Join(r.Notes, "\n"), c.note) {
			t.Errorf("%q: notes %q lack %q", c.text, r.Notes, c.note)
		}
		strict := outcomeOf(verifyText(c.text, Options{Strict: true}))
		if strict.firstBreak != c.strict || (strict.verdict == verdict.Broken) != (c.strict != "") {
			t.Errorf("%q, strict: got %v, want %q", c.text, strict, c.strict)
		}
	}
}

func TestDamagedEndsThatAreNotTorn(t *testing.T) {
	for _, end := range []string{"{\"a\": \n", "\x00\n", `[1, `, `"abc`, `{"a" 1`, "junk\x00", "\x00{}", "{\"a\x00b"} {
		if got := outcomeOf(verifyText(joinLines(numbered(1)...)+end, Options{})); got.firstBreak != "line 2: unparseable" || got.scope != ScopeFull {
			t.Errorf("%q: got %v", end, got)
		}
	}
}

func TestEncodingsAndLineEnds(t *testing.T) {
	rows := sealAll(`{"a": "é😀"}`, `{"b": "\u010a Ċ"}`) // in UTF-16, Ċ holds the byte of an LF
	crlf := func(rows ...string) string { return strings.Join(rows, "\r\n") + "\r\n" }
	for name, encode := range map[string]func(rows ...string) string{
		"CRLF":        crlf,
		"no final LF": func(rows ...string) string { return strings.Join(rows, "\n") },
		"indented":    func(rows ...string) string { return " " + strings.Join(rows, "\t\n\t") },
		"BOM":         func(rows ...string) string { return "\ufeff" + joinLines(rows...) },
		"UTF-16LE":    func(rows ...string) string { return asUTF16(crlf(rows...), binary.LittleEndian) },
		"UTF-16BE":    func(rows ...string) string { return asUTF16(crlf(rows...), binary.BigEndian) },
	} {
		t.Run(name, func(t *testing.T) {
			wantIntact(t, Verify(iotest.OneByteReader(strings.NewReader(encode(rows...))), "test", Options{}), 2)
			wantIntact(t, VerifyFile(putFile(t, newPath(t), encode(rows...)), Options{}), 2)
			if got := outcomeOf(verifyText(encode(rows[0], edited(rows[1])), Options{})); got.firstBreak != "line 2: chain mismatch" {
				t.Errorf("after an edit: %v", got)
			}
		})
	}
}

func TestByteOrderMarkDoesNotHideInvalidUTF8(t *testing.T) {
	text := strings.Replace(seal(Genesis, "{\"a\": \"\ufffd\"}"), "\ufffd", "\xff", 1)
	if got := outcomeOf(verifyText("\ufeff"+text, Options{})); got.firstBreak != "line 1: invalid UTF-8" {
		t.Errorf("got %v", got)
	}
}

func TestNotesNameTheLikelyCause(t *testing.T) {
	rows := numbered(2)
	for text, want := range map[string]string{
		"{\n \"a\": 1\n}\n": "pretty-printed",
		"[" + rows[0] + "]": "JSON array",
		`{"a":1,"chain":"` + chainFor(Genesis, `{"a": 1.0}`) + `"}`:            "jq",
		strings.Replace(seal(Genesis, `{"a": "é"}`), "é", "Ã©", 1):             "Windows code page",
		strings.Replace(seal(Genesis, `{"a": "é"}`), "é", "\xe9", 1):           "legacy code page",
		joinLines(rows[0], `{"a": 1}`):                                         "arcaeon declare",
		"\x1f\x8b\x08":                                                         "compressed",
		asUTF16(joinLines(rows...), binary.LittleEndian)[2:]:                   "UTF-16",
		joinLines(rows[0], "\ufeff"+rows[1]):                                   "byte-order mark",
		joinLines(rows[0], "<<<<<<< HEAD"):                                     "merge conflict",
		rows[0] + "\r" + rows[1]:                                               "CR alone",
		`{"namespace": "n", "rows": 1, "chain": "x", "as_of": "sometime"}`:     "pin file",
		`{"namespace": "n", "rows": 1, "chain": "x"}`:                          "pin file",
		"c2sp.org/tlog-proof@v1\nindex 0\n\na/b\n1\nAAAA\n\n\u2014 a/b AAAA\n": "check PROOF",
		"a/b\r\n1\r\nAAAA\r\n\r\n\u2014 a/b AAAA\r\n":                          "check CHECKPOINT",
		"{\n \"kind\": \"k\",\n \"receipt_version\": \"v\"\n}\n":               "receipt verify",
		joinLines("c2sp.org/tlog-proof@v1", rows[0]):                           "", // it has a chain, so it is a ledger
		edited(rows[0]): "",
	} {
		r := verifyText(text, Options{})
		if notes := strings.Join(r.Notes, "\n"); r.Verdict != verdict.Broken || !strings.Contains(notes, want) || (notes == "") != (want == "") {
			t.Errorf("%q: %v with notes %q, want %q", text, r.Verdict, notes, want)
		}
	}
}

func TestReportAsJSON(t *testing.T) {
	for text, want := range map[string]string{
		numbered(1)[0]: `{"verdict":"VERIFIED","ok":true,"rows":1,"chained":1,"prechain":0,"first_break":null,"breaks":0,` +
			`"verified_scope":"full","declared_breaks":0,"declared":[],"truncation_checked":false,"notes":[]}`,
		joinLines(`{"chain": "x"}`, seal("x", declarationOf(1, `{"chain": "x"}`, "why", "")), "junk"): `{"verdict":"BROKEN","ok":false,` +
			`"rows":2,"chained":2,"prechain":0,"first_break":"line 3: unparseable","breaks":1,"verified_scope":"bounded_declared_break",` +
			`"declared_breaks":1,"declared":["line 1: declared break (why)"],"truncation_checked":false,"notes":["`,
		"": `{"verdict":"COULD NOT LOOK","ok":null,"rows":0,"chained":0,"prechain":0,"first_break":null,"breaks":0,` +
			`"verified_scope":"empty","declared_breaks":0,"declared":[],"looked_for":"` + lookedFor + `","where":"test","reason_word":"empty","reason":"`,
	} {
		if got, err := json.Marshal(verifyText(text, Options{})); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("got %s, %v\nwant it to start %s", got, err, want)
		}
	}
}

func TestLedgersThatCannotBeRead(t *testing.T) {
	folder := t.TempDir()
	failing := io.MultiReader(strings.NewReader(joinLines(numbered(2)...)+"{"), iotest.ErrReader(errors.New("disk fault")))
	for r, want := range map[*Report]verdict.Reason{
		VerifyFile(filepath.Join(folder, "absent"), Options{}): verdict.ReasonMissing,
		VerifyFile(folder, Options{}):                          verdict.ReasonUnreadable,
		Verify(failing, folder, Options{}):                     verdict.ReasonUnreadable,
	} {
		got := outcomeOf(r)
		if r.Verdict != verdict.CouldNotLook || *r.OK || r.Err == nil || r.Reason != want || !strings.HasPrefix(r.Where, folder) ||
			got.rows != 0 || got.breaks != 1 || got.scope != ScopeFull || !strings.HasPrefix(got.firstBreak, "unreadable: ") {
			t.Errorf("got %v and %+v, want %s", got, r.Gap, want)
		}
	}
}

func TestVerifyFileCreatesNothing(t *testing.T) {
	path := putFile(t, newPath(t), joinLines(numbered(2)...))
	wantIntact(t, VerifyFile(path, Options{}), 2)
	wantIntact(t, VerifyFile(path, Options{Durable: true}), 2)
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

func TestOnlyDurableNeedsTheLock(t *testing.T) {
	path := putFile(t, newPath(t), joinLines(numbered(2)...))
	defer holdLock(t, path)()
	wantIntact(t, VerifyFile(path, Options{}), 2)
	if r := VerifyFile(path, Options{Durable: true}); r.Verdict != verdict.CouldNotLook || !errors.Is(r.Err, ErrLocked) {
		t.Errorf("got %v, %v", r.Verdict, r.Err)
	}
}

func TestBreakIsCheckedAgainIfAnUnlockedFileChanged(t *testing.T) {
	rows := numbered(3)
	path := putFile(t, newPath(t), joinLines(rows[0], "half-undone write"))
	repairs := []string{joinLines(rows...)}
	wantIntact(t, VerifyFile(path, Options{Progress: func(int64) {
		for _, text := range repairs {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Error(err)
			}
		}
		repairs = nil
	}}), 3)
}

type endlessText struct{}

var manyLetters = slices.Repeat([]byte("x"), 64<<10)

func (endlessText) Read(p []byte) (int, error) { return copy(p, manyLetters), nil }

func TestReadingStopsAtALineOverTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads a line of 256 MiB")
	}
	r := Verify(io.MultiReader(strings.NewReader(joinLines(numbered(2)...)), endlessText{}), "test", Options{})
	want := outcome{scope: ScopeSizeLimit, rows: 2, chained: 2}
	if got := outcomeOf(r); got != want || r.Reason != verdict.ReasonBounded || !strings.Contains(r.Detail, "line 3") {
		t.Errorf("got %v and %+v", got, r.Gap)
	}
}
