package distill_test

import (
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/distill"
)

func ExampleDistill() {
	input := `{"ids": [1` + strings.Repeat(", 0", 98) + `, 2]}`
	result, err := distill.Distill([]byte(input), distill.Options{Budget: 10})
	if err != nil {
		panic(err)
	}
	drop := result.Receipt.Drops[0]
	fmt.Println(string(result.Content), drop.Kind, drop.Path, drop.Count)
	// Output: {"ids":[1,0,0,"...+95 more items",0,2]} list_truncated ids 95
}
