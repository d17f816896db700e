package main

import (
	"bytes"
	"os"
	"slices"
)

// showCases sets show against jq, which prints the same rows without verifying.
func showCases() []benchCase {
	return []benchCase{
		againstJQ("show", nil, []string{"."}, func(_ *bench, w workload) int { return w.rows }),
		againstJQ("show --where", []string{"--where", "tool=refund"}, []string{`select(.tool == "refund")`},
			func(b *bench, w workload) int {
				content, err := os.ReadFile(w.path)
				b.keep(err)
				return bytes.Count(content, []byte(`"tool": "refund"`))
			}),
		againstJQ("show --tail", []string{"--tail", "10"}, []string{"-n", "reduce inputs as $row ([]; .[-9:] + [$row]) | .[]"},
			func(_ *bench, w workload) int { return min(w.rows, 10) }),
	}
}

// againstJQ makes a case in which both sides must print as many rows as count says.
func againstJQ(work string, flags, jqArgs []string, count func(*bench, workload) int) benchCase {
	return benchCase{
		work: work, baseline: "jq -c", unit: seconds, pace: slowBaseline,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, b.size())
			const headings = 1
			rows := count(b, w)
			show := b.arcaeon(printsLines(headings+rows), append([]string{"show", w.path}, flags...)...)
			jq := command{args: slices.Concat([]string{"jq", "-c"}, jqArgs, []string{w.path}), check: printsLines(rows)}
			return b.time(show), b.time(jq)
		},
	}
}
