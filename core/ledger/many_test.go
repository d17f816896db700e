package ledger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestVerifyAll(t *testing.T) {
	t.Chdir(t.TempDir())
	rows := numbered(2)
	pinLike := sealAll(`{"namespace": "n", "rows": 1, "as_of": "then"}`, `{"n": 2}`)
	for path, text := range map[string]string{
		"good/b.jsonl": joinLines(rows...), "good/a/deep/z.JSONL": rows[0], "good/a.jsonl": rows[0],
		"good/notes.txt": "junk", "good/b.jsonl.lock": "", "good/pins.jsonl": samplePin,
		"bad/edited.jsonl": edited(rows[0]), "bad/empty.jsonl": "",
		"pinlike/edited.jsonl": joinLines(edited(pinLike[0]), pinLike[1]),
		"none/pins.jsonl":      samplePin,
		"bare/notes.txt":       "",
	} {
		putFile(t, path, text)
	}
	for _, c := range []struct {
		paths, found string
		verdict      verdict.Verdict
		counts       [3]int
		notes        int
	}{
		{"good", "good/a.jsonl good/a/deep/z.JSONL good/b.jsonl", verdict.Verified, [3]int{3, 0, 0}, 1},
		{"good/b.jsonl bad/", "good/b.jsonl bad/edited.jsonl bad/empty.jsonl", verdict.Broken, [3]int{1, 1, 1}, 0},
		{"good/b.jsonl absent", "good/b.jsonl absent", verdict.CouldNotLook, [3]int{1, 0, 1}, 0},
		{"good/b.jsonl bare", "good/b.jsonl bare", verdict.CouldNotLook, [3]int{1, 0, 1}, 0},
		{"good/notes.txt", "good/notes.txt", verdict.Broken, [3]int{0, 1, 0}, 0},
		{"pinlike", "pinlike/edited.jsonl", verdict.Broken, [3]int{0, 1, 0}, 0},
		{"none", "", verdict.CouldNotLook, [3]int{}, 1},
		{"bare", "", verdict.CouldNotLook, [3]int{}, 0},
	} {
		s := VerifyAll(strings.Fields(c.paths), Options{})
		var found []string
		for _, file := range s.Ledgers {
			found = append(found, filepath.ToSlash(file.Path))
		}
		if !slices.Equal(found, strings.Fields(c.found)) || s.Verdict != c.verdict || [3]int{s.Verified, s.Broken, s.CouldNotLook} != c.counts ||
			len(s.Notes) != c.notes || (s.Gap != nil) != (c.found == "") {
			t.Errorf("%s: found %q; %+v", c.paths, found, s)
		}
	}
}

func TestSummaryAsJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "a.jsonl", "{}")
	got, err := json.Marshal(VerifyAll([]string{"."}, Options{Strict: true}))
	const want = `{"verdict":"BROKEN","verified":0,"broken":1,"could_not_look":0,"ledgers":[{"path":"a.jsonl","verdict":"BROKEN","ok":false,`
	if err != nil || !strings.HasPrefix(string(got), want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestVerifyAllFollowsLinks(t *testing.T) {
	needUnix(t)
	t.Chdir(t.TempDir())
	putFile(t, "real.txt", numbered(1)[0])
	elsewhere := t.TempDir()
	putFile(t, elsewhere+"/broken.jsonl", "junk\n")
	for link, target := range map[string]string{
		"file.jsonl": "real.txt", "dangling.jsonl": "absent", "loop": ".", "old": elsewhere, "same": elsewhere,
	} {
		must(t, os.Symlink(target, link))
	}
	s := VerifyAll([]string{"."}, Options{})
	if s.Counts != (verdict.Counts{Verified: 1, Broken: 1, CouldNotLook: 1}) || s.Ledgers[2].Path != "old/broken.jsonl" {
		t.Errorf("got %+v", s)
	}
}
