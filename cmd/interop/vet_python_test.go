//go:build interop && unix

package interop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	pyparser "github.com/arcaeon-go/arcaeon/core/vet/python"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// ARCAEON_TEST_PYTHON chooses another interpreter, and so another library.
func TestVetParsesTheStandardLibraryAsCPythonDoes(t *testing.T) {
	t.Parallel()
	interpreter := cmp.Or(os.Getenv("ARCAEON_TEST_PYTHON"), "python3")
	need(t, interpreter)
	files, entries := 0, 0
	for line := range strings.Lines(run(command(t, interpreter, "-I", "testdata/outline.py"), "").succeeded(t)) {
		var theirs struct {
			Path    string
			Outline []string
		}
		if err := json.Unmarshal([]byte(line), &theirs); err != nil {
			t.Fatal(err)
		}
		files, entries = files+1, entries+len(theirs.Outline)
		ours := pyparser.Parse(theirs.Path, []byte(read(t, theirs.Path)))
		if len(ours.Skipped) > 0 {
			t.Errorf("%s: skipped %v", theirs.Path, ours.Skipped)
			continue
		}
		surplus := countOutline(ours)
		for _, entry := range theirs.Outline {
			surplus[entry]--
		}
		for entry, n := range surplus {
			if n != 0 {
				t.Errorf("%s:%s: we have %+d", theirs.Path, entry, n)
			}
		}
	}
	if t.Logf("compared %d functions, classes and calls in %d files", entries, files); files < 300 {
		t.Error("that is too few files for a standard library")
	}
}

// countOutline counts a file's functions, classes and calls, spelled as in outline.py.
func countOutline(f *tree.File) map[string]int {
	counts := map[string]int{}
	f.Body.Walk(func(n *tree.Node) bool {
		switch n.Kind {
		case tree.Call:
			counts[fmt.Sprintf("%d-%d Call %d", n.Line, n.EndLine, len(n.Kids)-1)]++
		case tree.Func:
			counts[fmt.Sprintf("%d-%d Func %s", n.Line, n.EndLine, n.Text)]++
		case tree.Class:
			counts[fmt.Sprintf("%d Class %s", n.Line, n.Text)]++
		}
		return true
	})
	return counts
}
