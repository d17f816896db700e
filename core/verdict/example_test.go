package verdict_test

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func ExampleCounts() {
	var counts verdict.Counts
	var neverSet verdict.Verdict
	counts.Add(verdict.Verified)
	counts.Add(neverSet)

	fmt.Println(counts.Summary("ledger"))
	fmt.Println(counts.Worst(), counts.Worst().ExitCode())
	// Output:
	// 2 ledgers: 1 VERIFIED, 0 BROKEN, 1 COULD NOT LOOK
	// COULD NOT LOOK 3
}
