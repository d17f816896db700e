package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func continuityCases() []benchCase {
	return smallAndLarge("continuity verify", 100, func(b *bench, items int) sampler {
		rules, answers := make([]string, items), map[string]string{}
		for i := range rules {
			rules[i] = fmt.Sprintf("Rule %d: ask before refunding an order that is older than its window.", i)
			answers[fmt.Sprint("rules:", i)] = rules[i]
		}
		write := func(name string, v any) string {
			path := b.temp(fmt.Sprint(name, items))
			text, err := json.Marshal(v)
			b.keep(err)
			b.keep(os.WriteFile(path, text, 0o600))
			return path
		}
		snapshot := b.saved(fmt.Sprint("snapshot-", items), "continuity", "snapshot", write("manifest-", map[string]any{"rules": rules}))
		return b.time(b.arcaeon(prints(member("verdict", "MATCHED")), "continuity", "verify", snapshot, "--answers", write("answers-", answers)))
	})
}
