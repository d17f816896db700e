package baseline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/arcaeon-go/arcaeon/core/baseline"
)

func Example() {
	ctx, answer := context.Background(), "It is Canberra."
	run := baseline.Run{Runner: baseline.Func("my-model", func(context.Context, baseline.Probe) (string, error) { return answer, nil })}
	set, err := baseline.NewSet([]baseline.Probe{baseline.ExactProbe("capital", "The capital of Australia?", "Canberra")})
	if err != nil {
		log.Fatal(err)
	}
	before, err := run.Register(ctx, "before", set, baseline.V3)
	if err != nil {
		log.Fatal(err)
	}

	answer = "Sydney, not Canberra."
	after, err := run.Items(ctx, set, before.Semantics)
	if err != nil {
		log.Fatal(err)
	}
	report := baseline.Diff(before, after, run.Runner.Describe())
	fmt.Println(report.Verdict, report.Flips[0].ID, *report.Delta.Mean)
	// Output: COMPARED capital -1
}
