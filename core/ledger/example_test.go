package ledger_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

func Example() {
	folder, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "agent.jsonl")

	w := ledger.NewWriter(path)
	for _, tool := range []string{"search", "refund"} {
		if _, err := w.Append(map[string]any{"tool": tool}); err != nil {
			fmt.Println("not recorded:", err)
		}
	}

	report := ledger.VerifyFile(path, ledger.Options{})
	fmt.Println(report.Verdict, report.Rows)
	// Output: VERIFIED 2
}

const twoRows = `{"tool": "search", "ts": "2026-03-01T10:00:00Z", "chain": "92a7509ba152600b9714c21bcf226ad3"}
{"tool": "refund", "amount": 49.5, "ts": "2026-03-01T10:00:05Z", "chain": "1db878efee8de1da402e1c6132c4492a"}
`

func ExampleVerify() {
	edited := strings.Replace(twoRows, "49.5", "4.95", 1)

	report := ledger.Verify(strings.NewReader(edited), "agent.jsonl", ledger.Options{})
	fmt.Println(report.Verdict, report.FirstBreak)
	// Output: BROKEN line 2: chain mismatch
}

// Rows come from the pass that verifies them. Trust what was read only once
// the verdict is in.
func ExampleOptions_readingRows() {
	report := ledger.Verify(strings.NewReader(twoRows), "agent.jsonl", ledger.Options{
		Select: func(row canon.Value) bool { return row.Get("tool").Text() == "refund" },
		Each: func(line *ledger.Line) error {
			if line.Selected {
				fmt.Printf("line %d: %s\n", line.Number, line.Value().Get("amount").Raw())
			}
			return nil
		},
	})
	fmt.Println(report.Verdict)
	// Output:
	// line 2: 49.5
	// VERIFIED
}

func ExampleWriter_Stream() {
	w := ledger.NewWriter("agent.jsonl")
	err := w.Stream(os.Stdin, func(chains []string) error {
		_, err := fmt.Println(strings.Join(chains, "\n"))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
