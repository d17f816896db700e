//go:build interop

package interop

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

var forms = []canon.Form{
	{},
	{Compact: true},
	{ASCII: true},
	{KeepOrder: true},
	{Indent: 2},
	{Compact: true, ASCII: true},
	{KeepOrder: true, ASCII: true, Indent: 1},
}

// dumpsOptions returns the arguments with which json.dumps writes the form f.
func dumpsOptions(t *testing.T, f canon.Form) string {
	options := map[string]any{"sort_keys": !f.KeepOrder, "ensure_ascii": f.ASCII}
	if f.Compact {
		options["separators"] = []string{",", ":"}
	}
	if f.Indent > 0 {
		options["indent"] = f.Indent
	}
	text, err := json.Marshal(options)
	must(t, err)
	return string(text)
}

func TestFormsEqualJSONDumps(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	texts := make([]string, 100_000)
	for i := range texts {
		texts[i] = g.document()
	}
	var options []string
	for _, f := range forms {
		options = append(options, dumpsOptions(t, f))
	}
	dumped := strings.Split(run(python(t, "dumps.py", options...), strings.Join(texts, "\n")).succeeded(t), "\x00")
	if want := len(texts) * len(forms); len(dumped)-1 != want {
		t.Fatalf("CPython wrote %d texts, want %d", len(dumped)-1, want)
	}

	var doc canon.Doc // reused, as a verifier's is, since it learns from each document
	var got []byte
	for i, text := range texts {
		if err := doc.Parse([]byte(text)); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for j, f := range forms {
			want := dumped[i*len(forms)+j]
			if got = f.Append(got[:0], doc.Root()); string(got) != want {
				t.Fatalf("form %+v of %q\n    ours %q\n CPython %q", f, text, got, want)
			}
		}
	}
	t.Logf("%d documents in %d forms", len(texts), len(forms))
}
