package main

func mcpCases() []benchCase {
	return []benchCase{
		mcpAppend("mcp ledger_append, a 10 kB ledger", func(*bench) float64 { return smallSize }),
		mcpAppend("mcp ledger_append, full size", (*bench).size),
	}
}

func mcpAppend(work string, size func(*bench) float64) benchCase {
	return benchCase{
		work: work, baseline: "its two syncs", unit: seconds, goal: withinSeconds(0.001), builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, size(b))
			server := b.arcaeon(nil, "mcp", "--log", w.path).in(b.catalogueHome())
			return appending(w, b.session(server, latency(`{"name": "ledger_append", "arguments": {"record": `+oneRow+`}}`))), b.syncedWrites(2)
		},
	}
}

// catalogueHome returns a home with the mcp plugin.
func (b *bench) catalogueHome() string {
	home := b.temp("catalogue-home")
	b.manage(home, "add", "mcp")
	return home
}
