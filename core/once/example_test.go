package once_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/once"
)

func ExampleGuard_Do() {
	folder, err := os.MkdirTemp("", "once")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is scratch

	guard := once.Guard{Ledger: filepath.Join(folder, "ops.jsonl")}
	for range 2 {
		receipt, err := guard.Do("refund:42", func() (once.Outcome, error) {
			fmt.Println("refunding")
			return once.OutcomeOf(map[string]string{"id": "re_1"}), nil
		})
		switch {
		case once.Refused(err, once.AlreadyExecuted):
			fmt.Println("done before")
		case err != nil:
			fmt.Println(err)
		default:
			fmt.Println(receipt.State)
		}
	}
	// Output:
	// refunding
	// executed
	// done before
}
