package main

import (
	"fmt"
	"os"
	"slices"
)

// turns writes a JSON array of a conversation's turns, leaving out every skip-th.
func (b *bench) turns(count, skip int) string {
	path, text := b.temp(fmt.Sprintf("turns-%d-%d.json", count, skip)), []byte(`["be brief"`)
	for i := range count {
		if skip == 0 || i%skip > 0 {
			text = fmt.Appendf(text, `,
{"role": "user", "text": "Turn %d: look up the order, check its refund window, and tell the customer what you found."}`, i)
		}
	}
	b.keep(os.WriteFile(path, append(text, ']'), 0o600))
	return path
}

// saved runs arcaeon once, and returns the path of a file with its output.
func (b *bench) saved(name string, args ...string) string {
	path := b.temp(name)
	_, err := b.time(b.arcaeon(func(out []byte) error { return os.WriteFile(path, out, 0o600) }, args...))()
	b.keep(err)
	return path
}

// smallAndLarge returns two cases: 50 items beside an empty program, and many
// items, at the usual -size of 200 MB, beside a tenth as many.
func smallAndLarge(work string, many float64, run func(b *bench, items int) sampler) []benchCase {
	return []benchCase{
		{
			work: work + ", 50 items", baseline: "an empty program", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) { return run(b, 50), b.emptyProgram() },
		},
		{
			work: fmt.Sprintf("%s, %s items", work, grouped(many)), baseline: "a tenth as many", unit: seconds, goal: atMost(12),
			setUp: func(b *bench) (ours, baseline sampler) {
				few := max(int(many*b.megabytes/200/10), 1)
				return run(b, 10*few), run(b, few)
			},
		},
	}
}

func compactCases() []benchCase {
	lists := func(b *bench, items int) (pre, post string) {
		return "--pre=" + b.turns(items, 0), "--post=" + b.turns(items, 3)
	}
	return slices.Concat(
		smallAndLarge("compact", 200_000, func(b *bench, items int) sampler {
			pre, post := lists(b, items)
			receipt := b.saved(fmt.Sprint("compaction-", items), "compact", "issue", pre, post)
			return b.time(b.arcaeon(prints(member("verdict", "VERIFIED")), "compact", receipt, pre, post))
		}),
		smallAndLarge("compact issue", 200_000, func(b *bench, items int) sampler {
			pre, post := lists(b, items)
			return b.time(b.arcaeon(prints(member("count", items+1)), "compact", "issue", pre, post))
		}),
		smallAndLarge("compact --ledger", 200_000, func(b *bench, items int) sampler {
			pre, post := lists(b, items)
			ledger := "--ledger=" + b.temp(fmt.Sprint("compactions-", items))
			b.saved("issued", "compact", "issue", pre, post, ledger)
			return b.time(b.arcaeon(prints(member("verdict", "VERIFIED")), "compact", ledger, pre, post))
		}),
	)
}
