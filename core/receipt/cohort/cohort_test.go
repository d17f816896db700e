package cohort_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/receipt/ballot"
	"github.com/arcaeon-go/arcaeon/core/receipt/cohort"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// issue writes a receipt for each trainee into folder, beside their ledger.
func issue(folder, ledger string, trainees ...string) {
	var roster ballot.Roster
	for _, name := range trainees {
		roster.Entries = append(roster.Entries, ballot.Entry{
			Slug: name, Ballot: ballot.Ballot{Result: []byte(`{"score": 70}`), Trainee: name, Scenario: "drill"},
		})
	}
	issuer := receipt.Issuer{Ledger: filepath.Join(folder, ledger), Namespace: ballot.Kind}
	must(issuer.Issue(context.Background(), must(roster.Orders(folder))))
}

func Example() {
	folder := must(os.MkdirTemp("", "cohort"))
	defer func() { _ = os.RemoveAll(folder) }()
	issue(folder, "class.jsonl", "t1", "t2")

	class := must(cohort.Find(folder, receipt.Options{}))
	for _, row := range class.Report().Rows {
		fmt.Println(row.Trainee, row.Score, row.Verdict)
	}
	archive := must(class.Archive(filepath.Join(folder, "class.zip"), false))
	fmt.Println(archive.Files, archive.Ledgers)
	// Output:
	// t1 70 ok
	// t2 70 ok
	// 9 [class.jsonl]
}

func TestCellsAreNoFormulas(t *testing.T) {
	for cell, want := range map[string]string{
		"=A1": "'=A1", "+1": "'+1", "-1+2": "'-1+2", "@x": "'@x", "\t=1": "' =1", "a;=1": "a;'=1", "＝1": "'＝1",
		"a\n=1": "a =1", "\x1b[2J": " [2J", "-3.5": "-3.5", "-1e3": "-1e3", "a-b": "a-b", "-": "'-",
	} {
		report := cohort.Report{Header: cohort.Header{Issuer: cell}, Rows: []cohort.Row{{Trainee: cell}}}
		reader := csv.NewReader(bytes.NewReader(report.CSV()))
		reader.FieldsPerRecord = -1
		lines := must(reader.ReadAll())
		if header, row := lines[3][1], lines[len(lines)-1][4]; header != want || row != want {
			t.Errorf("%q became %q and %q, want %q", cell, header, row, want)
		}
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestArchiveLayout(t *testing.T) {
	folder := t.TempDir()
	issue(folder, "l.jsonl", "a")
	issue(folder, "gone.jsonl", "b")
	issue(folder, "notes.txt", "c")
	write(t, filepath.Join(folder, "notes.txt"), []byte("private"))
	write(t, filepath.Join(folder, "d.receipt.json"), []byte("{"))
	if err := os.Remove(filepath.Join(folder, "gone.jsonl")); err != nil {
		t.Fatal(err)
	}
	class, out := must(cohort.Find(folder, receipt.Options{})), t.TempDir()
	a := must(class.Archive(filepath.Join(out, "1.zip"), false))
	must(class.Archive(filepath.Join(out, "2.zip"), false))
	if a.Report.Counts != (verdict.Counts{Verified: 1, CouldNotLook: 3}) || len(a.Notes) != 1 {
		t.Errorf("got %+v, %q", a.Report.Counts, a.Notes)
	}
	data := must(os.ReadFile(filepath.Join(out, "1.zip")))
	if !bytes.Equal(data, must(os.ReadFile(filepath.Join(out, "2.zip")))) || len(must(os.ReadDir(out))) != 2 {
		t.Error("the two archives differ, or something was left beside them")
	}
	var names []string
	packed := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	for _, file := range packed.File {
		names = append(names, strings.TrimPrefix(file.Name, "cohort/"))
		if file.Mode() != 0o644 || file.Modified.Year() != 1980 || file.Method != zip.Deflate {
			t.Errorf("%+v", file.FileHeader)
		}
		if text := string(must(fs.ReadFile(packed, file.Name))); strings.Contains(text, filepath.Dir(out)) {
			t.Errorf("%s gives away a folder: %s", file.Name, text)
		}
	}
	want := strings.Fields(`README.txt MANIFEST.json roster_report.csv a.exhibit.txt a.receipt.json b.exhibit.txt b.receipt.json
		c.exhibit.txt c.receipt.json d.receipt.json l.jsonl l.jsonl.witness.jsonl`)
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestNameClashes(t *testing.T) {
	for name, second := range map[string]struct {
		ledger, trainee string
		lost            bool
	}{
		"receipts": {"m.jsonl", "a", false}, "letter case": {"m.jsonl", "A", false},
		"ledgers": {"l.jsonl", "b", false}, "a ledger and a lost one": {"l.jsonl", "b", true},
	} {
		folder := t.TempDir()
		issue(filepath.Join(folder, "x"), "l.jsonl", "a")
		issue(filepath.Join(folder, "y"), second.ledger, second.trainee)
		if second.lost {
			_ = os.Remove(filepath.Join(folder, "y", second.ledger))
		}
		class := must(cohort.Find(filepath.Join(folder, "*", "*.receipt.json"), receipt.Options{}))
		_, err := class.Archive(filepath.Join(folder, "out.zip"), false)
		if _, refused := errors.AsType[receipt.RequestError](err); !refused || len(must(os.ReadDir(folder))) != 2 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
