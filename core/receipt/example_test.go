package receipt_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/receipt"
)

func Example() {
	folder, _ := os.MkdirTemp("", "receipts")
	defer func() { _ = os.RemoveAll(folder) }()

	issuer := receipt.Issuer{Ledger: filepath.Join(folder, "ledger.jsonl"), Namespace: "backups"}
	issued, err := issuer.Issue(context.Background(), []receipt.Order{{
		Path: filepath.Join(folder, "restore.receipt.json"),
		Body: receipt.Body{
			Kind:    "backup-restored",
			Subject: map[string]string{"backup": "db-0412"},
			Checks:  []any{map[string]int{"rows": 81532}},
			Scope:   receipt.Scope{Proves: []string{"it was restored"}, DoesNotProve: []string{"it was the latest"}},
		},
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	r := receipt.Verify(issued.Last().Path, receipt.Options{})
	fmt.Println(r.Verdict, r.Ledger.Status)
	// Output: VERIFIED consistent
}
