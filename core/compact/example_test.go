package compact_test

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/compact"
)

func Example() {
	pre, _ := compact.ParseList([]byte(`["be brief", {"role": "user", "text": "never wire money"}]`))
	post := compact.NewList(compact.Raw([]byte("be brief")))
	receipt, _ := compact.Issue(pre, post, "agent", "truncate")
	row, _ := canon.ValueOf(receipt)

	fmt.Println(receipt.Dropped.Count, "dropped")
	fmt.Println(compact.Check(row, "receipt", pre, post).Verdict)
	fmt.Println(compact.Check(row, "receipt", pre, nil).Verdict)
	fmt.Println(compact.Check(row, "receipt", pre, pre).Verdict)
	// Output:
	// 1 dropped
	// VERIFIED
	// COULD NOT LOOK
	// BROKEN
}
