package reconcile_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/reconcile"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

func ExampleFiles() {
	dir, err := os.MkdirTemp("", "tapes")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	// A seam.Recorder at each end would write these.
	record := func(side string, requests ...string) string {
		path := filepath.Join(dir, side+".jsonl")
		for i, request := range requests {
			if _, err := ledger.NewWriter(path).Append(map[string]any{
				"evt": seam.TapeEvent, "tape": seam.TapeFormat, "side": side, "idx": i + 1,
				"req": seam.TextDigest(request), "resp": seam.TextDigest("done"),
			}); err != nil {
				log.Fatal(err)
			}
		}
		return path
	}
	agent := record(seam.SideAgent, "search", "reply")
	tool := record(seam.SideTool, "search", "delete", "reply")

	report := reconcile.Files(agent, tool, nil)
	fmt.Println(report.Summary())
	fmt.Println(report.Matched, "matched")
	// Output:
	// MISSING at call 2 (agent): only the other tape has this call
	// 2 matched
}
