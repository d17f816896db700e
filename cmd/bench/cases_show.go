package main

import (
	"bytes"
	"os"
	"slices"
)

// headings is how many lines of show's table are not rows.
const headings = 1

// showCases sets show against jq, which prints the same rows without verifying.
func showCases() []benchCase {
	show := func(b *bench, w workload) sampler {
		return b.time(b.arcaeon(printsLines(headings+w.rows), "show", w.path))
	}
	return []benchCase{
		{
			work: "show, a 10 kB ledger", baseline: "jq -c", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, smallSize)
				return show(b, w), b.time(command{args: []string{"jq", "-c", ".", w.path}, check: printsLines(w.rows)})
			},
		},
		againstATenthOfALedger("show", show),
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
		work: work + ", 200 MB", baseline: "jq -c", unit: seconds, pace: slowBaseline,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, b.size())
			rows := count(b, w)
			show := b.arcaeon(printsLines(headings+rows), append([]string{"show", w.path}, flags...)...)
			jq := command{args: slices.Concat([]string{"jq", "-c"}, jqArgs, []string{w.path}), check: printsLines(rows)}
			return b.time(show), b.time(jq)
		},
	}
}
