package desk

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

// A rig makes files in a folder, and gives them to a Desk.
type rig struct {
	*Desk
	t      *testing.T
	folder string
	added  []string
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, folder: t.TempDir()}
	r.Desk = New(func(id int) io.Reader { return strings.NewReader(r.read(r.added[id])) })
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) read(name string) string {
	text, err := os.ReadFile(r.path(name))
	r.must(err)
	return string(text)
}

func (r *rig) write(name, text string) { r.must(os.WriteFile(r.path(name), []byte(text), 0o600)) }

func (r *rig) log(name string, rows int) {
	w := ledger.NewWriter(r.path(name))
	w.Adopt = true
	for n := range rows {
		_, err := w.Append(map[string]any{"tool": name, "n": n})
		r.must(err)
	}
}

func (r *rig) pin(name, file, namespace string) {
	_, err := pin.Take(pin.Request{Ledger: r.path(name), File: r.path(file), Namespace: namespace})
	r.must(err)
}

// add drops files. NAME:ROLE is one from a report.
func (r *rig) add(names ...string) Survey {
	var files []File
	for _, given := range names {
		name, role, _ := strings.Cut(given, ":")
		files, r.added = append(files, File{ID: len(r.added), Name: name, Role: role}), append(r.added, name)
	}
	return r.Add(files)
}

func verdicts(s Survey) string {
	var words []string
	for _, f := range s.Findings {
		words = append(words, fmt.Sprintf("%v by %d", f.Verdict, len(f.Sets)))
	}
	return strings.Join(words, ", ")
}

func TestPairing(t *testing.T) {
	for files, want := range map[string]string{
		"a":                        "VERIFIED by 0",
		"a both":                   "VERIFIED by 1",
		"both a b":                 "VERIFIED by 1, VERIFIED by 1",
		"a only-a both":            "VERIFIED by 2",
		"forged only-a":            "BROKEN by 1",
		"forged both":              "COULD NOT LOOK by 0",
		"a b only-a":               "VERIFIED by 1, COULD NOT LOOK by 0",
		"a damaged":                "COULD NOT LOOK by 1",
		"a b both damaged":         "COULD NOT LOOK by 1, COULD NOT LOOK by 1",
		"a:ledger only-a:pins b":   "VERIFIED by 1, VERIFIED by 0",
		"a:ledger both:pins":       "COULD NOT LOOK by 1",
		"forged:ledger own:pins":   "VERIFIED by 1",
		"forged:ledger other:pins": "VERIFIED by 1",
		// The doubter's pins outweigh those that came with a forged ledger.
		"forged:ledger own:pins both":     "BROKEN by 2",
		"forged:ledger other:pins only-a": "BROKEN by 2",
		"forged:ledger other:pins both":   "COULD NOT LOOK by 1",
	} {
		r := newRig(t)
		for _, name := range []string{"a", "b", "forged"} {
			r.log(name, 2)
		}
		for _, p := range [][3]string{{"a", "both", "a"}, {"b", "both", "b"}, {"a", "only-a", "a"}, {"forged", "own", "a"}, {"forged", "other", "x"}} {
			r.pin(p[0], p[1], p[2])
		}
		r.write("damaged", r.read("only-a")+"oops\n")
		if got := verdicts(r.add(strings.Fields(files)...)); got != want {
			t.Errorf("%s: got %s, want %s", files, got, want)
		}
	}
}

func TestChoosingNoPins(t *testing.T) {
	r := newRig(t)
	r.log("a", 1)
	r.log("b", 1)
	r.pin("b", "pins", "b")
	if got := verdicts(r.add("a", "pins")); got != "BROKEN by 1" {
		t.Fatal(got)
	}
	s, err := r.Choose(0, nil)
	if r.must(err); verdicts(s) != "VERIFIED by 0" || s.Findings[0].Facts[2].Value != "Not checked" {
		t.Errorf("got %+v", s)
	}
	if got := verdicts(r.add("pins")); got != "BROKEN by 2" {
		t.Errorf("pins that came after the choice gave %s", got)
	}
}

// pinLast pins any ledger, as an older tool might have.
func (r *rig) pinLast(name string) {
	report := ledger.VerifyFile(r.path(name), ledger.Options{})
	r.write("pins", fmt.Sprintf(`{"namespace": "a", "rows": %d, "chain": %q}`+"\n", report.Rows, report.Head()))
}

func TestAPinCoversOnlyAnUnbrokenChain(t *testing.T) {
	edit := func(r *rig) { r.write("a", strings.Replace(r.read("a"), `"n": 1`, `"n": 9`, 1)) }
	declare := func(r *rig) {
		edit(r)
		_, _, err := ledger.NewWriter(r.path("a")).Declare(0, "erased")
		r.must(err)
	}
	for want, prepare := range map[string]func(*rig){
		"None":                        func(r *rig) { r.log("a", 4); r.pinLast("a") },
		"Row 5":                       func(r *rig) { r.log("a", 4); r.pinLast("a"); r.log("a", 1) },
		"Row 1":                       func(r *rig) { r.write("a", "{}\n"); r.log("a", 2); r.pinLast("a") },
		"Rows 1 to 2 and rows 6 to 7": func(r *rig) { r.log("a", 4); declare(r); r.pinLast("a"); r.log("a", 2) },
		"All 4":                       func(r *rig) { r.log("a", 4); r.pinLast("a"); edit(r) },
		"All 5":                       func(r *rig) { r.log("a", 4); r.pinLast("a"); declare(r) },
	} {
		r := newRig(t)
		prepare(r)
		if got := r.add("a:ledger", "pins:pins").Findings[0].Facts[3].Value; got != want {
			t.Errorf("uncovered: %s, want %s", got, want)
		}
	}
}

func TestAFileThatChangedIsNotListed(t *testing.T) {
	r := newRig(t)
	r.log("a", 2)
	r.add("a")
	r.log("a", 1)
	if reply := string(r.Answer([]byte(`{"ask": "list", "ledger": 0}`))); !strings.Contains(reply, `"error":"the file changed`) {
		t.Errorf("got %s", reply)
	}
}
