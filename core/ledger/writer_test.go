package ledger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestRowsAsWritten(t *testing.T) {
	path := newPath(t)
	w, prev, want := NewWriter(path), Genesis, ""
	for given, written := range map[string]string{
		`{"ts":1,"b":{"z":1,"a":2},"a":[]}`:                  `{"ts": 1, "b": {"z": 1, "a": 2}, "a": []}`,
		"{\n \"chain\": \"mine\",\n \"ts\": null\n}\n":       `{"ts": null}`,
		`{"ts": "\u00e9\/\n", "x": {"chain": 1}}`:            `{"ts": "é/\n", "x": {"chain": 1}}`,
		`{"ts": [1.50, 1e2, -0, 0.10000000000000001]}`:       `{"ts": [1.5, 100.0, 0, 0.1]}`,
		`{"ts": 123456789012345678901234567890, "chain": 7}`: `{"ts": 123456789012345678901234567890}`,
	} {
		want, prev = want+seal(prev, written)+"\n", chainFor(prev, written)
		if chain := appendRow(t, w, given); chain != prev || contentOf(t, path) != want {
			t.Fatalf("%s gave %s and\n%swant\n%s", given, chain, contentOf(t, path), want)
		}
	}
	wantIntact(t, VerifyFile(path, Options{Strict: true}), 5)
}

func TestTimeIsAddedBeforeTheChain(t *testing.T) {
	for row, start := range map[string]string{`{}`: `{`, `{"chain": 1}`: `{`, `{"z": {"ts": 1}}`: `{"z": {"ts": 1}, `} {
		path := newPath(t)
		appendRow(t, NewWriter(path), row)
		got := contentOf(t, path)
		ts := parseJSON(got).Get("ts").Text()
		if _, err := time.Parse(TimeLayout, ts); err != nil || got != seal(Genesis, start+`"ts": "`+ts+`"}`)+"\n" {
			t.Errorf("%s was written as %s", row, got)
		}
	}
}

func TestAppendMarshals(t *testing.T) {
	w := NewWriter(newPath(t))
	chain, err := w.Append(map[string]any{"ts": "<&>", "n": 1})
	if want := chainFor(Genesis, `{"n": 1, "ts": "<&>"}`); err != nil || chain != want {
		t.Errorf("got %s, %v, want %s", chain, err, want)
	}
	for _, row := range []any{nil, []int{1}, map[string]any{"a": math.NaN()}} {
		if _, err := w.Append(row); !isError[*RowError](err) {
			t.Errorf("%v: got %v", row, err)
		}
	}
}

func TestBadRowsAreRefused(t *testing.T) {
	deep := func(depth int) string {
		return `{"a": ` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	path := newPath(t)
	w := NewWriter(path)
	for row, want := range map[string]string{
		``: "JSON object", `[]`: "JSON object", `{"a": 1`: "JSON object", `{} {}`: "JSON object",
		`{"a": {"k": 1, "k": 1}}`:      "duplicate key",
		`{"a": "\ud800"}`:              "surrogate",
		"{\"a\": \"\xff\"}":            "UTF-8",
		`{"a": NaN}`:                   "quote",
		`{"a": -Infinity}`:             "quote",
		`{"a": 1e400}`:                 "quote",
		`{"a": 1e-400}`:                "quote",
		`{"a": 1000000000000000063.0}`: "quote",
		deep(513):                      "512 deep",
	} {
		_, err := w.AppendJSON([]byte(row))
		if !isError[*RowError](err) || !strings.Contains(err.Error(), want) || errors.Is(err, ErrNotObject) != (want == "JSON object") {
			t.Errorf("%.40q: got %v, want %q", row, err, want)
		}
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) > 0 {
		t.Errorf("refusals left %v (%v)", entries, err)
	}
	appendRow(t, w, deep(512))
	wantIntact(t, VerifyFile(path, Options{}), 1)
}

func TestAppendAllIsAllOrNothing(t *testing.T) {
	path := newPath(t)
	w, row := NewWriter(path), []byte(`{"a": 1}`)
	_, err := w.AppendAll([][]byte{row, []byte("junk"), row})
	if refused, ok := errors.AsType[*RowError](err); !ok || refused.Line != 2 {
		t.Errorf("got %v, want line 2 refused", err)
	}
	if chains, err := w.AppendAll(nil); len(chains) > 0 || err != nil {
		t.Errorf("no rows gave %v, %v", chains, err)
	}
	chains, err := w.AppendAll([][]byte{row, row})
	must(t, err)
	if wantIntact(t, VerifyFile(path, Options{}), 2); !slices.Equal(chains, chainsIn(t, path)) {
		t.Errorf("returned %v, wrote %v", chains, chainsIn(t, path))
	}
}

func chainsIn(t *testing.T, path string) (chains []string) {
	for line := range strings.Lines(contentOf(t, path)) {
		chains = append(chains, statedChain(line))
	}
	return chains
}

func TestWhereTheChainGoesOn(t *testing.T) {
	rows := numbered(2)
	last := statedChain(rows[1])
	long := seal(Genesis, `{"a": "`+strings.Repeat("x", 20_000)+`"}`)
	for name, c := range map[string]struct {
		text, added, prev string
		adopt, warns      bool
	}{
		"empty":            {text: "", prev: Genesis},
		"blank":            {text: "\n \r\n", prev: Genesis},
		"only a BOM":       {text: "\ufeff", prev: Genesis},
		"BOM":              {text: "\ufeff" + joinLines(rows[1]), prev: last},
		"CRLF":             {text: rows[1] + "\r\n\r\n", prev: last},
		"no final LF":      {text: rows[1], added: "\n", prev: last},
		"long row":         {text: joinLines(rows[0], long), prev: statedChain(long)},
		"broken row":       {text: joinLines("junk", edited(rows[1])), prev: last},
		"odd chain":        {text: joinLines(`{"chain": "x\n"}`), prev: "x\n"},
		"non-string chain": {text: joinLines(rows[0], `{"chain": 7}`), prev: ""},
		"stray lines":      {text: joinLines(rows[1], "{}") + "junk", added: "\n", prev: last, warns: true},
		"adopted":          {text: joinLines("{}", `{"chain": null}`), prev: Genesis, adopt: true},
	} {
		path := putFile(t, newPath(t), c.text)
		var warnings []string
		w := NewWriter(path)
		w.Adopt, w.Warn = c.adopt, func(message string) { warnings = append(warnings, message) }
		appendRow(t, w, `{"ts": 1}`)
		if got := contentOf(t, path); got != c.text+c.added+seal(c.prev, `{"ts": 1}`)+"\n" || (len(warnings) > 0) != c.warns {
			t.Errorf("%s: wrote %.300q, with warnings %q", name, got, warnings)
		}
	}
}

func TestWrongFilesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		text, words string
		adopt       bool
	}{
		"unchained":          {"{}\n", "--adopt", false},
		"unchained and torn": {"{}\n{", "--adopt", false},
		"prose":              {"Dear reader", "not a ledger", true},
		"objects and prose":  {"junk\n{}\n", "not a ledger", true},
		"UTF-16":             {asUTF16(joinLines(numbered(1)...), binary.LittleEndian), "UTF-16", true},
		"pin file":           {samplePin, "pin file", true},
	} {
		path := putFile(t, newPath(t), c.text)
		w := NewWriter(path)
		w.Adopt = c.adopt
		_, err := w.AppendJSON([]byte("{}"))
		gap, ok := errors.AsType[*verdict.GapError](err)
		if !ok || gap.Reason != verdict.ReasonUnreadable || gap.Where != path || !strings.Contains(gap.Detail, c.words) || contentOf(t, path) != c.text {
			t.Errorf("%s: got %v, and the file is %q", name, err, contentOf(t, path))
		}
	}
	if _, err := NewWriter(t.TempDir()).AppendJSON([]byte("{}")); !errors.Is(err, ErrNotRegular) {
		t.Errorf("folder: got %v", err)
	}
}

func TestLoggingAPinDoesNotMakeAPinFile(t *testing.T) {
	path := newPath(t)
	appendRow(t, NewWriter(path), samplePin)
	appendRow(t, NewWriter(path), samplePin)
	if s := VerifyAll([]string{filepath.Dir(path)}, Options{}); s.Verified != 1 || s.Ledgers[0].Rows != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestModes(t *testing.T) {
	needUnix(t)
	path := filepath.Join(t.TempDir(), "new", "folders", "test.jsonl")
	w := NewWriter(path)
	for _, want := range []fs.FileMode{0o600, 0o640} {
		appendRow(t, w, "{}")
		info, err := os.Stat(path)
		if must(t, err); info.Mode().Perm() != want {
			t.Errorf("mode %v, want %v", info.Mode(), want)
		}
		must(t, os.Chmod(path, 0o640))
	}
}

func TestConcurrentWritersAndReaders(t *testing.T) {
	const goroutines, each = 12, 10
	path := newPath(t)
	writers := []*Writer{NewWriter(path), NewWriter(path), NewWriter(path)}
	var chains [goroutines][each]string
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for i := range each {
				var err error
				if chains[g][i], err = writers[g%len(writers)].Append(map[string]int{"g": g, "i": i}); err != nil {
					t.Error(err)
				}
				if r := VerifyFile(path, Options{}); r.Verdict != verdict.Verified {
					t.Errorf("a live ledger is %v", outcomeOf(r))
				}
			}
		})
	}
	wg.Wait()
	var next [goroutines]int64
	wantIntact(t, VerifyFile(path, Options{Each: func(l *Line) error {
		g, _ := l.Value().Get("g").Int()
		i, _ := l.Value().Get("i").Int()
		if next[g]++; i != next[g]-1 || chains[g][i] != string(l.Chain) {
			return fmt.Errorf("%s is out of order, or its writer was told %s", l.Text, chains[g][i])
		}
		return nil
	}}), goroutines*each)
}

func TestLinksLeadToOneFileAndOneLock(t *testing.T) {
	needUnix(t)
	folder := t.TempDir()
	target, link := filepath.Join(folder, "sub", "real.jsonl"), filepath.Join(folder, "link.jsonl")
	must(t, os.Symlink(filepath.Join("sub", "real.jsonl"), link))
	for _, path := range []string{link, target, link} { // the link dangles at first
		appendRow(t, NewWriter(path), "{}")
	}
	wantIntact(t, VerifyFile(target, Options{}), 3)
	wantIntact(t, VerifyFile(link, Options{}), 3)
	defer holdLock(t, target)()
	if _, err := NewWriter(link).AppendJSON([]byte("{}")); !errors.Is(err, ErrLocked) {
		t.Errorf("got %v through the link while the target is locked", err)
	}
}

func TestFileChangesUnderAWriter(t *testing.T) {
	path := newPath(t)
	w := NewWriter(path)
	appendRow(t, w, `{"ts": 1}`)

	must(t, os.Rename(path, path+".old"))
	appendRow(t, w, `{"ts": 2}`)
	wantIntact(t, VerifyFile(path+".old", Options{}), 1)
	wantIntact(t, VerifyFile(path, Options{}), 1)

	must(t, os.Rename(path+".old", path)) // another file of the same length
	appendRow(t, w, `{"ts": 3}`)
	wantIntact(t, VerifyFile(path, Options{}), 2)

	must(t, os.Truncate(path, 0))
	appendRow(t, w, `{"ts": 4}`)
	wantIntact(t, VerifyFile(path, Options{}), 1)
}

func TestLockTimeOutWritesNothing(t *testing.T) {
	path := newPath(t)
	w := NewWriter(path)
	appendRow(t, w, "{}")
	release := holdLock(t, path)
	_, err := w.AppendJSON([]byte("{}"))
	if release(); !errors.Is(err, ErrLocked) {
		t.Errorf("got %v", err)
	}
	appendRow(t, w, "{}")
	wantIntact(t, VerifyFile(path, Options{}), 2)
}

func TestWriterSurvivesAPanicInWarn(t *testing.T) {
	path := putFile(t, newPath(t), "{")
	w := NewWriter(path)
	w.Warn = func(string) { panic("in Warn") }
	if got := panicOf(func() { appendRow(t, w, "{}") }); got != "in Warn" {
		t.Errorf("recovered %v", got)
	}
	appendRow(t, w, "{}")
	wantIntact(t, VerifyFile(path, Options{}), 3)
}
