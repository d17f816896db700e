package dedup_test

import (
	"fmt"
	"log"

	"github.com/arcaeon-go/arcaeon/core/dedup"
)

func ExampleDedup() {
	result, err := dedup.Dedup([]string{"Balance: 500", "Balance: -500", "balance 500."}, dedup.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", result.Kept)
	fmt.Println(result.Report.RemovedIndices, "gave way to", result.Report.SurvivorIndices)
	// Output:
	// ["Balance: 500" "Balance: -500"]
	// [2] gave way to [0]
}
