package main

import (
	"fmt"
	"strings"
)

func distillServeCases() []benchCase {
	return []benchCase{
		distillCall("distill serve, a call of 1 kB", 20, withinSeconds(0.001)),
		distillCall("distill serve, a call of 100 kB", 2000, withinSeconds(0.020)),
	}
}

func distillCall(work string, rows int, want goal) benchCase {
	return benchCase{
		work: work, baseline: "its one sync", unit: seconds, goal: want, builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			items := make([]string, rows)
			for n := range items {
				items[n] = fmt.Sprintf(`{"id": %d, "status": "shipped", "total": %d.5}`, n, n*7)
			}
			server := command{home: b.catalogueHome(), args: []string{
				"env", "ARCAEON_CALL_RECORD=" + b.temp("distill.calls.jsonl"), b.binary, "distill", "serve",
			}}
			call := `{"name": "distill_tool_output", "arguments": {"budget": 100, "tool_output": [` + strings.Join(items, ", ") + `]}}`
			return b.session(server, latency(call)), b.syncedWrites(1)
		},
	}
}
