package main

import "github.com/arcaeon-go/arcaeon/core/ledger"

// pinCases measures the verbs that verify a ledger and then do a little more.
func pinCases() []benchCase {
	return []benchCase{
		againstVerify("pin", func(b *bench, w workload) sampler { return b.pin(w, b.temp("pins.jsonl")) }),
		againstVerify("verify --witness", func(b *bench, w workload) sampler {
			pins := b.temp("pins.jsonl")
			_, err := b.pin(w, pins)()
			b.keep(err)
			return b.time(b.arcaeon(prints(member("pinned_rows", w.rows)), "verify", w.path, "--witness", pins))
		}),
		againstVerify("declare", func(b *bench, w workload) sampler {
			edited := b.rewritten("edited", w, func(l *ledger.Line) []byte {
				if l.Number == int64(w.rows) {
					return backdated(l)
				}
				return l.Text
			})
			return appending(edited, b.time(b.arcaeon(printsChain, "declare", edited.path, "--why", "wrong year")))
		}),
	}
}

func againstVerify(work string, setUp func(*bench, workload) sampler) benchCase {
	return benchCase{
		work: work, baseline: "verify", unit: seconds,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, b.size())
			return setUp(b, w), b.time(b.verify(w))
		},
	}
}

// pin times the first pin of w in the file pins.
func (b *bench) pin(w workload, pins string) sampler {
	return fromScratch(pins, b.time(b.arcaeon(prints(member("rows", w.rows)), "pin", w.path, "--witness", pins, "--ns", "bench")))
}
