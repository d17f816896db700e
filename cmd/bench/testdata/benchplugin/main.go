// The plugin that the benchmarks measure.
package main

import (
	"context"
	"fmt"
	"io"

	"github.com/arcaeon-go/arcaeon/sdk"
)

func main() {
	sdk.Serve(sdk.Plugin{Name: "bench", Version: "1", Verbs: []sdk.Verb{
		{Name: "cat", Run: func(_ context.Context, c *sdk.Call) (sdk.Outcome, error) {
			_, err := io.Copy(c.Stdout, c.Stdin)
			return sdk.Done, err
		}},
		{Name: "count", Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
			report, err := c.Host.Verify(ctx, c.Args[0], false)
			if err != nil {
				return sdk.CouldNotLook, err
			}
			fmt.Fprintln(c.Stdout, report.Rows)
			return report.Verdict, nil
		}},
		{Name: "note", Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
			chains, err := c.Host.Append(ctx, c.Args[0], []byte(c.Args[1]))
			if err == nil {
				fmt.Fprintln(c.Stdout, chains[0])
			}
			return sdk.Done, err
		}},
	}})
}
