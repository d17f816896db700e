package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func hexSum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func parseJSON(text string) canon.Value {
	doc, err := canon.Parse([]byte(text))
	if err != nil {
		return canon.Value{}
	}
	return doc.Root()
}

// chainFor returns the chain that row must state to follow prev.
func chainFor(prev, row string) string {
	v := parseJSON(row)
	return hexSum(prev + string(canon.Form{}.Append(nil, v, v.Get("chain"))))[:32]
}

// seal returns a non-empty object with a chain added that follows prev.
func seal(prev, row string) string {
	return row[:len(row)-1] + `, "chain": "` + chainFor(prev, row) + `"}`
}

func statedChain(line string) string { return parseJSON(line).Get("chain").Text() }

// sealAll chains rows from the start.
func sealAll(rows ...string) (sealed []string) {
	prev := Genesis
	for _, row := range rows {
		sealed = append(sealed, seal(prev, row))
		prev = chainFor(prev, row)
	}
	return sealed
}

// numbered returns an honest ledger of the rows {"n": 1} and so on.
func numbered(count int) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"n": %d}`, i+1)
	}
	return sealAll(rows...)
}

func joinLines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

func edited(row string) string { return `{"edited": true, ` + row[1:] }

// declarationOf returns an unsealed declaration. more holds any further members.
func declarationOf(number int, line, why, more string) string {
	return fmt.Sprintf(`{"op": "chain_break_declared", "orphan_line": %d, "orphan_sha256": %q, "why": %q%s}`, number, hexSum(line), why, more)
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func verifyText(text string, opts Options) *Report {
	return Verify(strings.NewReader(text), "test", opts)
}

// A trickle yields at most size bytes for each read.
type trickle struct {
	io.Reader
	size int
}

func (r trickle) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), r.size)]) }

// verifyInChunks is Verify with chunks of about size bytes, or one line each.
func verifyInChunks(text string, size int, opts Options) *Report {
	v := newVerifier(opts)
	if err := v.feedBlocks(lines.Reader{From: trickle{strings.NewReader(text), size}, Eager: true}); err != nil {
		return unreadable("test", err)
	}
	return v.report("test")
}

// An outcome is the part of a report that the format lays down.
type outcome struct {
	verdict                         verdict.Verdict
	scope, firstBreak, declared     string
	rows, chained, prechain, breaks int64
}

func (o outcome) String() string {
	return fmt.Sprintf("%v (%s): %d rows, %d chained, %d prechain, %d breaks, first %q, declared %q",
		o.verdict, o.scope, o.rows, o.chained, o.prechain, o.breaks, o.firstBreak, o.declared)
}

func outcomeOf(r *Report) outcome {
	o := outcome{r.Verdict, r.Scope, "", "", r.Rows, r.Chained, r.Prechain, r.Breaks}
	if r.FirstBreak != nil {
		o.firstBreak = r.FirstBreak.String()
	}
	for _, d := range r.Declared {
		o.declared += d.String() + ";"
	}
	return o
}

func wantIntact(t *testing.T, r *Report, rows int) {
	t.Helper()
	if r.Verdict != verdict.Verified || r.Rows != int64(rows) {
		t.Fatalf("got %v, want %d verified rows", outcomeOf(r), rows)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "test.jsonl") }

func putFile(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func appendRow(t *testing.T, w *Writer, row string) (chain string) {
	t.Helper()
	chain, err := w.AppendJSON([]byte(row))
	must(t, err)
	return chain
}

// holdLock keeps the lock of path, and makes others give up on it quickly.
func holdLock(t *testing.T, path string) (release func()) {
	t.Helper()
	locked, err := disk.Lock(path)
	must(t, err)
	usual := disk.LockWait
	disk.LockWait = 20 * time.Millisecond
	return func() {
		locked.Close()
		disk.LockWait = usual
	}
}

func useCores(t *testing.T, cores int) {
	usual := runtime.GOMAXPROCS(cores)
	t.Cleanup(func() { runtime.GOMAXPROCS(usual) })
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes or links")
	}
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func isError[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}

const samplePin = `{"namespace": "demo", "rows": 2, "chain": "1cd546deef735024c099cf23d3e62772", "as_of": "2026-09-24T12:40:39Z", ` +
	`"received_at": null, "prev": "witness-genesis", "self": "6efe39305dfcaaecc7816c3c62e73d24"}` + "\n"
