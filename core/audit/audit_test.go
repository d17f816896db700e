package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// logged returns a request to export a new ledger of these rows.
func logged(t *testing.T, rows ...string) Request {
	dir := t.TempDir()
	req := Request{Ledger: filepath.Join(dir, "l.jsonl"), Folder: filepath.Join(dir, "a", "out"), Tool: "test/1"}
	check(os.WriteFile(req.Ledger, nil, 0o600))
	req.log(rows...)
	return req
}

func (req Request) log(rows ...string) {
	for _, row := range rows {
		must(ledger.NewWriter(req.Ledger).AppendJSON([]byte(row)))
	}
}

func (req *Request) pin() {
	req.Witness, req.Namespace = req.Ledger+".pins", "ns"
	must(pin.Take(pin.Request{Ledger: req.Ledger, File: req.Witness, Namespace: req.Namespace}))
}

func (req Request) file(name string) string { return filepath.Join(req.Folder, name) }

func edit(path string, change func(string) string) {
	check(os.WriteFile(path, []byte(change(string(must(os.ReadFile(path))))), 0o600))
}

func replacing(old, with string) func(string) string {
	return func(s string) string { return strings.ReplaceAll(s, old, with) }
}

func firstLine(s string) string { return strings.SplitAfter(s, "\n")[0] }

var twoRows = []string{`{"n": 1}`, `{"n": 2}`}

func TestFindings(t *testing.T) {
	legacyPin := func(rows, chain string) func(*Request) {
		return func(req *Request) {
			edit(req.Witness, func(string) string {
				return fmt.Sprintf(`{"namespace": "ns", "rows": %s, "chain": %q}`, rows, chain)
			})
		}
	}
	for name, c := range map[string]struct {
		change  func(*Request)
		finding Finding
		word    pin.Word
	}{
		"grown":     {func(req *Request) { req.log(`{}`) }, Pass, pin.Consistent},
		"edited":    {func(req *Request) { edit(req.Ledger, replacing(`"n": 1`, `"n": 9`)) }, Fail, pin.LocalBroken},
		"cut":       {func(req *Request) { edit(req.Ledger, firstLine) }, TruncationDetected, pin.Truncated},
		"emptied":   {func(req *Request) { check(os.Truncate(req.Ledger, 0)) }, TruncationDetected, pin.Truncated},
		"rewritten": {func(req *Request) { edit(req.Ledger, firstLine); req.log(`{}`, `{}`) }, RewriteDetected, pin.Rewritten},
		"torn": {
			func(req *Request) { edit(req.Ledger, func(s string) string { return s + `{"n": 3, "t` }) },
			UnverifiedScope, pin.Consistent,
		},
		"other namespace":  {func(req *Request) { req.Namespace = "other" }, WitnessCheckFailed, pin.NoRecord},
		"no pin file":      {func(req *Request) { check(os.Remove(req.Witness)) }, WitnessCheckFailed, pin.NoRecord},
		"garbage for pins": {func(req *Request) { edit(req.Witness, strings.ToUpper) }, WitnessCheckFailed, pin.WitnessBroken},
		"negative rows":    {legacyPin("-1", "genesis"), WitnessCheckFailed, pin.NoRecord},
		"true for rows":    {legacyPin("true", strings.Repeat("a", 32)), WitnessCheckFailed, pin.NoRecord},
	} {
		t.Run(name, func(t *testing.T) {
			req := logged(t, twoRows...)
			req.pin()
			c.change(&req)
			b := must(Export(req))
			if i := b.Integrity; i.Finding != c.finding || i.Witness.Word != c.word || (b.Why == "") != (c.finding == Pass) {
				t.Errorf("got %s, %s, %q", i.Finding, i.Witness.Word, b.Why)
			}
			if r := Verify(req.Folder, nil); r.Verdict != c.finding.Verdict() {
				t.Errorf("checking the bundle gave %v: %s", r.Verdict, r.Why)
			}
		})
	}
}

func TestManifest(t *testing.T) {
	req := logged(t, `{"event": "input", "ts": "2"}`, `{"evt": "input", "ts": "3"}`, `{"event": 7, "ts": ""}`, `{"ts": "1"}`, `{"event": "odd", "ts": 0}`)
	edit(req.Ledger, func(s string) string { return s + "\n[]\nnot JSON\n" })
	must(Export(req))
	var m Manifest
	check(json.Unmarshal(must(os.ReadFile(req.file(manifestFile))), &m))
	if m.RecordCount != 5 || m.UnreadableLines != 2 || *m.Period.From != "1" || *m.Period.To != "3" ||
		!reflect.DeepEqual(m.EventCounts, map[string]int64{"input": 2, "7": 1, "?": 1, "odd": 1}) ||
		!reflect.DeepEqual(m.UnknownEventTypes, []string{"7", "?", "odd"}) {
		t.Errorf("got %+v", m)
	}
}

var resavings = map[string]func(string) string{
	"as it is":    strings.Clone,
	"LF":          replacing("\r\n", "\n"),
	"CRLF":        func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", "\r\n") },
	"mixed":       func(s string) string { return strings.Replace(s, "\n", "\r\n", 1) },
	"BOM":         func(s string) string { return "\uFEFF" + strings.TrimPrefix(s, "\uFEFF") },
	"blank lines": replacing("\n", "\n\n"),
	"no last LF":  strings.TrimSpace,
}

func TestResavingIsNotTampering(t *testing.T) {
	utf16 := func(s string) string {
		return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(s, "\uFEFF")))
	}
	for before, first := range resavings {
		req := logged(t, twoRows...)
		req.pin()
		edit(req.Ledger, first)
		saved := must(os.ReadFile(req.Ledger))
		if b := must(Export(req)); b.Integrity.RecordsSHA256 != fmt.Sprintf("%x", sha256.Sum256(saved)) {
			t.Errorf("%s: the stated hash is not the ledger's", before)
		}
		edit(req.file(integrityFile), utf16)
		try := func(after string, second func(string) string) {
			check(os.WriteFile(req.file(recordsFile), []byte(second(string(saved))), 0o600))
			if r := Verify(req.Folder, nil); r.Verdict != verdict.Verified || !r.HashMatches || r.PinnedRows != 2 {
				t.Errorf("%s, then %s: %+v", before, after, r)
			}
		}
		try("UTF-16", utf16)
		for after, second := range resavings {
			try(after, second)
		}
	}
}

func TestChangedBundle(t *testing.T) {
	other := logged(t, `{"n": 5}`, `{"n": 6}`)
	forged := string(must(os.ReadFile(other.Ledger)))
	state := func(req Request, text string) { edit(req.file(integrityFile), func(string) string { return text }) }
	for name, c := range map[string]struct {
		change func(Request)
		want   verdict.Verdict
	}{
		"cut":      {func(req Request) { edit(req.file(recordsFile), firstLine) }, verdict.Broken},
		"emptied":  {func(req Request) { check(os.Truncate(req.file(recordsFile), 0)) }, verdict.Broken},
		"extended": {func(req Request) { Request{Ledger: req.file(recordsFile)}.log(`{}`) }, verdict.Broken},
		"forged, with a new hash": {func(req Request) {
			old := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(req.Ledger))))
			edit(req.file(recordsFile), func(string) string { return forged })
			edit(req.file(integrityFile), replacing(old, fmt.Sprintf("%x", sha256.Sum256([]byte(forged)))))
		}, verdict.Broken},
		"no records":      {func(req Request) { check(os.Remove(req.file(recordsFile))) }, verdict.CouldNotLook},
		"no witness file": {func(req Request) { check(os.Remove(req.file(witnessFile))) }, verdict.CouldNotLook},
		"cut, and no witness file": {func(req Request) {
			edit(req.file(recordsFile), firstLine)
			check(os.Remove(req.file(witnessFile)))
		}, verdict.Broken},
		"no statement":    {func(req Request) { check(os.Remove(req.file(integrityFile))) }, verdict.CouldNotLook},
		"empty statement": {func(req Request) { state(req, `{}`) }, verdict.CouldNotLook},
		"no hash":         {func(req Request) { edit(req.file(integrityFile), replacing("records_sha256", "x")) }, verdict.CouldNotLook},
		"unfinished":      {func(req Request) { edit(req.file(recordsFile), firstLine); check(markUnfinished(req.Folder)) }, verdict.CouldNotLook},
		"unknown finding": {func(req Request) { edit(req.file(integrityFile), replacing(`"PASS"`, `"FINE"`)) }, verdict.CouldNotLook},
		"an old bundle": {func(req Request) {
			check(os.Remove(req.file(witnessFile)))
			state(req, fmt.Sprintf(`{"verdict": "PASS", "records_sha256": "%x"}`, sha256.Sum256(must(os.ReadFile(req.Ledger)))))
		}, verdict.Verified},
		"another verdict": {func(req Request) { edit(req.file(integrityFile), replacing(`"VERIFIED"`, `"BROKEN"`)) }, verdict.CouldNotLook},
		"another witness": {func(req Request) { edit(req.file(witnessFile), replacing("self_asserted", "x")) }, verdict.CouldNotLook},
	} {
		req := logged(t, twoRows...)
		req.pin()
		must(Export(req))
		c.change(req)
		if r := Verify(req.Folder, nil); r.Verdict != c.want || (r.Why == "") != (c.want == verdict.Verified) {
			t.Errorf("%s: got %v: %s", name, r.Verdict, r.Why)
		}
	}
}

func TestExportLosesNothing(t *testing.T) {
	for _, name := range bundleFiles {
		req := logged(t, twoRows...)
		check(os.MkdirAll(req.Folder, 0o777))
		check(os.WriteFile(req.file(name), []byte(`{"rows": 12, "verdict": "mine"}`), 0o600))
		_, err := Export(req)
		if _, refused := errors.AsType[RequestError](err); !refused || len(must(os.ReadDir(req.Folder))) != 1 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestExportKeepsRowsAddedToABundle(t *testing.T) {
	req := logged(t, twoRows...)
	must(Export(req))
	Request{Ledger: req.file(recordsFile)}.log(`{}`)
	if _, err := Export(req); err == nil || ledger.VerifyFile(req.file(recordsFile), ledger.Options{}).Rows != 3 {
		t.Errorf("got %v", err)
	}
}

func TestRacingAndKilledExports(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder cannot be locked")
	}
	req := logged(t, twoRows...)
	check(os.MkdirAll(req.Folder, 0o777))
	check(must(disk.NewDraft(req.file(recordsFile))).Close())
	var exports sync.WaitGroup
	for range 8 {
		exports.Go(func() { req.log(`{}`); must(Export(req)) })
	}
	exports.Wait()
	if r, left := Verify(req.Folder, nil), must(os.ReadDir(req.Folder)); r.Verdict != verdict.Verified || len(left) != 4 {
		t.Errorf("got %v (%s) and %v", r.Verdict, r.Why, left)
	}
}

func TestExportWhileWriting(t *testing.T) {
	req := logged(t, twoRows...)
	stop := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for {
			select {
			case <-stop:
				return
			default:
				req.log(`{"text": "` + strings.Repeat("x", 5000) + `"}`)
			}
		}
	})
	defer writer.Wait()
	defer close(stop)
	for range 10 {
		req := req
		req.pin()
		if b := must(Export(req)); b.Integrity.Finding != Pass {
			t.Fatalf("%s: %s", b.Integrity.Finding, b.Why)
		}
		if !bytes.HasPrefix(must(os.ReadFile(req.Ledger)), must(os.ReadFile(req.file(recordsFile)))) {
			t.Fatal("the copy is not a prefix of the ledger")
		}
	}
}
