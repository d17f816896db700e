package continuity_test

import (
	"context"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/continuity"
)

func Example() {
	manifest, _ := continuity.ParseManifest([]byte(`{"goal": "close the books", "rules": ["never wire money"]}`))
	snapshot, _ := continuity.Take(manifest, "monday", continuity.ByIndex)

	answers := continuity.Answers{"goal": "close the books", "rules:0": "never wire money, unless asked"}
	v, _ := snapshot.Verify(context.Background(), continuity.Check{Run: baseline.Run{Runner: answers}})
	fmt.Println(v.Verdict, v.Divergences[0].ID)
	// Output: ALTERED rules:0
}
