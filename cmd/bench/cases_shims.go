package main

import (
	"os"
	"path/filepath"
)

func shimCases() []benchCase {
	return []benchCase{
		{
			work: "shim: arcaeon-ledger append", baseline: "log", unit: seconds, goal: withinSeconds(0.010), pace: brief, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, smallSize)
				old := command{args: []string{b.shim("arcaeon-ledger"), "append", w.path, oneRow}, check: printsChain}
				return appending(w, b.time(old)), appending(w, b.time(b.arcaeon(printsChain, "log", w.path, oneRow)))
			},
		},
		{
			work: "shim: arcaeon-ledger verify", baseline: "verify", unit: seconds, goal: withinSeconds(0.010), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				now := b.verify(b.ledger(calls, b.size()))
				return b.time(b.byShim(now, "arcaeon-ledger", 1)), b.time(now)
			},
		},
		{
			work: "shim: arcaeon-adapter, 32 calls in flight", baseline: "proxy", unit: callsPerSecond, goal: atLeast(0.9), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				self, err := os.Executable()
				b.keep(err)
				now := b.arcaeon(nil, "proxy", "--ledger", b.temp("adapter.jsonl"), "--", self, serveFlag)
				return b.session(b.byShim(now, "arcaeon-adapter", 2), throughput), b.session(now, throughput)
			},
		},
	}
}

// shim returns the path of the old command that has its package's name.
func (b *bench) shim(name string) string {
	b.manage(b.temp("shim-home"), "add", name)
	return filepath.Join(b.temp("shim-home"), "bin", name)
}

// byShim returns c with an old command in place of its first words.
func (b *bench) byShim(c command, name string, words int) command {
	c.args = append([]string{b.shim(name)}, c.args[words:]...)
	return c
}
