package pin

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func shortSum(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// A history is the lines of a ledger, each with its LF, and their chains.
type history struct{ lines, chains []string }

// newHistory chains rows, which must be in canonical form.
func newHistory(rows ...string) (h history) {
	prev := "genesis"
	for _, row := range rows {
		prev = shortSum(prev + row)
		h.lines, h.chains = append(h.lines, row[:len(row)-1]+`, "chain": "`+prev+"\"}\n"), append(h.chains, prev)
	}
	return h
}

func (h history) text(rows int) string { return strings.Join(h.lines[:rows], "") }

// pin returns the legacy pin of the first rows, in the namespace "ns".
func (h history) pin(rows int) string { return record("ns", rows, h.chains[rows-1]) }

// These two share only their first row.
var (
	honest    = newHistory(`{"n": 1}`, `{"n": 2}`, `{"n": 3}`, `{"n": 4}`)
	rewritten = newHistory(`{"n": 1}`, `{"n": 0}`, `{"n": 3}`, `{"n": 4}`)
)

func record(namespace string, rows any, chain string) string {
	return fmt.Sprintf(`{"namespace": %q, "rows": %v, "chain": %q, "as_of": "2026-09-24T12:40:39Z", "received_at": null}`, namespace, rows, chain)
}

func digestOf(record string) string {
	doc, err := canon.Parse([]byte(record))
	if err != nil {
		panic(err)
	}
	return shortSum(string(canon.Form{}.Append(nil, doc.Root())))
}

func linked(prev, record string) string {
	return fmt.Sprintf(`%s, "prev": %q, "self": %q}`+"\n", record[:len(record)-1], prev, digestOf(record))
}

// pinFile chains records.
func pinFile(records ...string) (text string) {
	prev := "witness-genesis"
	for _, record := range records {
		text, prev = text+linked(prev, record), digestOf(record)
	}
	return text
}

func readText(text string) *File { return Read(strings.NewReader(text), "pins") }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// These stand for the content of a file that is not there, or is a folder.
const absent, folder = "(absent)", "(folder)"

func put(t *testing.T, path, content string) {
	t.Helper()
	switch content {
	case absent:
	case folder:
		must(t, os.Mkdir(path, 0o700))
	default:
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	if info, err := os.Stat(path); err != nil {
		return absent
	} else if info.IsDir() {
		return folder
	}
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}
