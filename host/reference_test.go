package host

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/arcaeon-go/arcaeon/host/internal/verbs"
)

var update = flag.Bool("update", false, "rewrite docs/VERBS.md from the verb table")

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../docs/VERBS.md"
	var page bytes.Buffer
	page.WriteString("# Verbs\n\nThe help of every verb. `make docs` writes this page from the verb table.\n")
	for _, v := range newHost(verbs.All(), nil, nil, nil).builtIn {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n", v.Name)
		Main([]string{v.Name, "--help"}, nil, &page, io.Discard)
		page.WriteString("```\n")
	}
	if *update {
		if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || !bytes.Equal(saved, page.Bytes()) {
		t.Errorf("%s is out of date (%v); run make docs", path, err)
	}
}
