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
		// Two ledgers can each have been pinned under one name, in their own files.
		"a forged only-a own":                         "COULD NOT LOOK by 1, COULD NOT LOOK by 1",
		"a b only-a own":                              "COULD NOT LOOK by 1, COULD NOT LOOK by 0",
		"a:ledger only-a:pins forged:ledger own:pins": "COULD NOT LOOK by 1, COULD NOT LOOK by 1",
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

// pinLast pins the ledger "a" in any state, as an older tool might have.
func (r *rig) pinLast() {
	report := ledger.VerifyFile(r.path("a"), ledger.Options{})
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
		"None":                        func(r *rig) { r.log("a", 4); r.pinLast() },
		"Row 5":                       func(r *rig) { r.log("a", 4); r.pinLast(); r.log("a", 1) },
		"Row 1":                       func(r *rig) { r.write("a", "{}\n"); r.log("a", 2); r.pinLast() },
		"Rows 1 to 2 and rows 6 to 7": func(r *rig) { r.log("a", 4); declare(r); r.pinLast(); r.log("a", 2) },
		"All 4":                       func(r *rig) { r.log("a", 4); r.pinLast(); edit(r) },
		"All 5":                       func(r *rig) { r.log("a", 4); r.pinLast(); declare(r) },
	} {
		r := newRig(t)
		prepare(r)
		if got := r.add("a:ledger", "pins:pins").Findings[0].Facts[3].Value; got != want {
			t.Errorf("uncovered: %s, want %s", got, want)
		}
	}
}

func TestEveryPinCovers(t *testing.T) {
	r := newRig(t)
	r.log("a", 2)
	r.pinLast()
	early := r.read("pins")
	r.log("a", 3)
	r.pinLast()
	r.write("pins", r.read("pins")+early)
	if got := r.add("a:ledger", "pins:pins").Findings[0].Facts[3].Value; got != "None" {
		t.Errorf("pins out of order leave %s", got)
	}

	r = newRig(t)
	r.log("a", 2)
	r.pinLast()
	early = r.read("pins")
	r.log("a", 4)
	r.write("a", strings.Replace(r.read("a"), `"n": 2`, `"n": 9`, 1))
	_, _, err := ledger.NewWriter(r.path("a")).Declare(0, "erased")
	r.must(err)
	r.pinLast()
	r.write("pins", early+r.read("pins"))
	if f := r.add("a:ledger", "pins:pins").Findings[0]; f.Facts[3].Value != "Rows 3 to 5" || !strings.Contains(f.Headline, "declared") {
		t.Errorf("pins around a declared break give %+v", f)
	}
	_, err = r.List(0)
	r.must(err)
	if reply := string(r.Answer([]byte(`{"ask": "select"}`))); !strings.Contains(reply, `"No pin","count":3`) {
		t.Errorf("got %s", reply)
	}
}

func TestTheReadersPinsSayWhatIsCovered(t *testing.T) {
	r := newRig(t)
	r.log("a", 2)
	r.pin("a", "kept", "a")
	r.log("a", 2)
	r.pin("a", "theirs", "a")
	if got := r.add("a:ledger", "theirs:pins", "kept").Findings[0].Facts[3].Value; got != "Rows 3 to 4" {
		t.Error(got)
	}
}

func TestStrictAccusesNoOne(t *testing.T) {
	for mark, texts := range map[string][2]string{"Torn tail": {"", `{"to`}, "Before the chain": {"{}\n", ""}} {
		r := newRig(t)
		r.write("a", texts[0])
		r.log("a", 2)
		r.write("a", r.read("a")+texts[1])
		r.added = []string{"a"}
		s := r.Add([]File{{Name: "a", Role: "ledger", Strict: true}})
		_, err := r.List(0)
		r.must(err)
		said := fmt.Sprint(s.Findings[0], string(r.Answer([]byte(`{"ask": "select"}`))))
		if verdicts(s) != "BROKEN by 0" || !strings.Contains(said, mark) || !strings.Contains(said, "1 line could not be checked") ||
			strings.Contains(said, "not as it was written") || strings.Contains(said, "all of them fit") {
			t.Errorf("%s: got %s", mark, said)
		}
	}
}

func TestAPinDoesNotFixAnInexactNumber(t *testing.T) {
	r := newRig(t)
	_, err := ledger.NewWriter(r.path("a")).Append(map[string]any{"n": 0.1})
	r.must(err)
	r.pinLast()
	r.write("a", strings.Replace(r.read("a"), ": 0.1", ": 0.10000000000000000001", 1))
	if shows := r.add("a:ledger", "pins:pins").Findings[0].Shows; !strings.Contains(fmt.Sprint(shows), "other than the last digits") {
		t.Error(shows)
	}
}

func TestAnOpenedRowStaysSmall(t *testing.T) {
	r := newRig(t)
	r.write("a", `{"deep": `+strings.Repeat("[", 400)+strings.Repeat("0,", 5000)+"0"+strings.Repeat("]", 400)+strings.Repeat(`,"k":0`, 50_000)+"}\n")
	r.add("a")
	_, err := r.List(0)
	r.must(err)
	r.Answer([]byte(`{"ask": "select"}`))
	if reply := r.Answer([]byte(`{"ask": "open"}`)); len(reply) > 2*len(r.read("a")) || !strings.Contains(string(reply), "The other keys") {
		t.Errorf("got %d bytes", len(reply))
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
