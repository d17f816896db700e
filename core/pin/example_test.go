package pin_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(folder) }()
	path, pins := filepath.Join(folder, "agent.jsonl"), filepath.Join(folder, "pins.jsonl")

	w := ledger.NewWriter(path)
	_, _ = w.Append(map[string]any{"tool": "search"})
	oneRow, _ := os.ReadFile(path)
	_, _ = w.Append(map[string]any{"tool": "delete"})
	if _, err := pin.Take(pin.Request{Ledger: path, File: pins, Namespace: "agent"}); err != nil {
		fmt.Println("not pinned:", err)
	}

	// With its last row cut off, the chain alone is still whole.
	_ = os.WriteFile(path, oneRow, 0o600)
	fmt.Println(ledger.VerifyFile(path, ledger.Options{}).Verdict)

	report := pin.ReadFile(pins).VerifyFile(path, "agent", ledger.Options{})
	fmt.Println(report.Verdict, report.Notes[0])
	// Output:
	// VERIFIED
	// BROKEN truncated: 2 rows were pinned, but the ledger has 1
}
