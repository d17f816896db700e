package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// declared writes a manifest of so many rules, and the answers that restate them.
func (b *bench) declared(items int) (manifest, answers string) {
	rules, restated := make([]string, items), map[string]string{}
	for i := range rules {
		rules[i] = fmt.Sprintf("Rule %d: ask before refunding an order that is older than its window.", i)
		restated[fmt.Sprint("rules:", i)] = rules[i]
	}
	write := func(name string, v any) string {
		path := b.temp(fmt.Sprint(name, items))
		text, err := json.Marshal(v)
		b.keep(err)
		b.keep(os.WriteFile(path, text, 0o600))
		return path
	}
	return write("manifest-", map[string]any{"rules": rules}), write("answers-", restated)
}

func continuityCases() []benchCase {
	return slices.Concat(
		smallAndLarge("continuity snapshot", 20_000, func(b *bench, items int) sampler {
			manifest, _ := b.declared(items)
			return b.time(b.arcaeon(prints(member("probe_count", items)), "continuity", "snapshot", manifest))
		}),
		smallAndLarge("continuity verify", 20_000, func(b *bench, items int) sampler {
			manifest, answers := b.declared(items)
			snapshot := b.saved(fmt.Sprint("snapshot-", items), "continuity", "snapshot", manifest)
			return b.time(b.arcaeon(prints(member("verdict", "MATCHED")), "continuity", "verify", snapshot, "--answers", answers))
		}),
		smallAndLarge("continuity diff", 20_000, func(b *bench, items int) sampler {
			before, _ := b.declared(items)
			after, _ := b.declared(items / 2)
			return b.time(b.arcaeon(prints(member("count", items)), "continuity", "diff", before, after, "--ledger="))
		}),
	)
}
