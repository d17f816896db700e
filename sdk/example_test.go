package sdk_test

import (
	"context"
	"fmt"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// A whole plugin, which adds "arcaeon count LEDGER".
func Example() {
	count := func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		if len(c.Args) != 1 {
			return sdk.CouldNotLook, sdk.Usagef("give one LEDGER")
		}
		report, err := c.Host.Verify(ctx, c.Args[0], c.Has("strict"))
		if err != nil {
			return sdk.CouldNotLook, err
		}
		fmt.Fprintf(c.Stdout, "%s: %d rows\n", report.Verdict, report.Rows)
		return report.Verdict, nil
	}
	sdk.Serve(sdk.Plugin{Name: "count", Version: "1.0.0", Verbs: []sdk.Verb{{
		Name: "count", Summary: "count a ledger's rows", Usage: []string{"LEDGER [--strict]"},
		Flags: []sdk.Flag{{Name: "strict", Usage: "verify strictly"}},
		Run:   count,
	}}})
}
