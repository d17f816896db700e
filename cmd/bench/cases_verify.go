package main

import "fmt"

func verifyCases() []benchCase {
	ofShape := func(s shape) func(*bench) workload {
		return func(b *bench) workload { return b.ledger(s, b.size()) }
	}
	return []benchCase{
		againstHashing("verify, tool calls", ofShape(calls), atMost(1)),
		againstHashing("verify, long text", ofShape(text), atMost(1)),
		againstHashing("verify, tiny rows", ofShape(tiny), atMost(1.5)),
		againstHashing("verify, floats", ofShape(numbers), atMost(3)),
		againstHashing("verify, 200 mixed layouts", ofShape(layouts), goal{}),
		againstHashing("verify, compact ASCII spelling", func(b *bench) workload {
			return b.rewritten("compact", b.ledger(calls, b.size()), compactASCII)
		}, goal{}),
		againstHashing("verify, 2 MB rows", ofShape(huge), goal{}),
		{
			work: "verify, tool calls", baseline: "CPython", unit: seconds, pace: slowBaseline,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, b.size())
				return b.time(b.verify(w)), b.time(b.python(prints(fmt.Sprintf(`^%d\s`, w.rows)), "verify", w.path))
			},
		},
		againstATenthOfALedger("verify", func(b *bench, w workload) sampler { return b.time(b.verify(w)) }),
		{
			work: "verify, a 10 kB ledger", baseline: emptyProgram, unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				return b.time(b.verify(b.ledger(calls, smallSize))), b.emptyProgram()
			},
		},
		{
			work: "verify, a folder of 1,000 ledgers of 10 kB", baseline: openssl, unit: seconds,
			setUp: func(b *bench) (ours, baseline sampler) {
				dir, paths := b.folder(b.ledger(calls, smallSize), 1000)
				return b.time(b.arcaeon(prints(member("verified", len(paths))), "verify", dir)), b.openssl(paths...)
			},
		},
	}
}

func againstHashing(work string, ledger func(*bench) workload, g goal) benchCase {
	return benchCase{
		work: work, baseline: openssl, unit: seconds, goal: g,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := ledger(b)
			return b.time(b.verify(w)), b.openssl(w.path)
		},
	}
}

// verify returns the command that must find all of w intact.
func (b *bench) verify(w workload) command {
	return b.arcaeon(prints(member("verdict", "VERIFIED"), member("rows", w.rows)), "verify", w.path)
}
