package audit_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/audit"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path, folder := filepath.Join(dir, "agent.jsonl"), filepath.Join(dir, "bundle")
	_, _ = ledger.NewWriter(path).Append(map[string]any{"event": "decision"})

	bundle, err := audit.Export(audit.Request{Ledger: path, Folder: folder, Tool: "example/1"})
	if err != nil {
		panic(err)
	}
	fmt.Println(bundle.Integrity.Finding, bundle.Manifest.EventCounts)
	fmt.Println(audit.Verify(folder, nil).Verdict)
	// Output:
	// VERIFIED_MODULO_TRUNCATION map[decision:1]
	// VERIFIED
}
