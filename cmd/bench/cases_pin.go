package main

import (
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// pinCases measures the verbs that verify a ledger and then do a little more.
func pinCases() []benchCase {
	return slices.Concat(
		atEachSize("pin", func(b *bench, w workload) sampler { return b.pin(w, b.temp("pins.jsonl")) }),
		atEachSize("verify --witness", func(b *bench, w workload) sampler {
			pins := b.temp(fmt.Sprint("pins-", w.rows))
			_, err := b.pin(w, pins)()
			b.keep(err)
			return b.time(b.arcaeon(prints(member("pinned_rows", w.rows)), "verify", w.path, "--witness", pins))
		}),
		atEachSize("declare", func(b *bench, w workload) sampler {
			edited := b.rewritten("edited", w, func(l *ledger.Line) []byte {
				if l.Number == int64(w.rows) {
					return backdated(l)
				}
				return l.Text
			})
			return appending(edited, b.time(b.arcaeon(printsChain, "declare", edited.path, "--why", "wrong year")))
		}),
	)
}

// atEachSize measures a verb on a small ledger and a usual one, and how it grows.
func atEachSize(verb string, setUp func(*bench, workload) sampler) []benchCase {
	small := benchCase{
		work: verb + ", a 10 kB ledger", baseline: "verify", unit: seconds, pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, smallSize)
			return setUp(b, w), b.time(b.verify(w))
		},
	}
	return []benchCase{small, againstVerify(verb+", 200 MB", setUp), againstATenthOfALedger(verb, setUp)}
}

func againstATenthOfALedger(verb string, setUp func(*bench, workload) sampler) benchCase {
	return benchCase{
		work: verb + ", 200 MB", baseline: "20 MB", unit: seconds, goal: atMost(12),
		setUp: func(b *bench) (ours, baseline sampler) {
			return setUp(b, b.ledger(calls, b.size())), setUp(b, b.ledger(calls, b.size()/10))
		},
	}
}

// againstStartUp is for a verb that reads no input of the user's.
func againstStartUp(work string, setUp func(*bench) sampler) benchCase {
	return benchCase{
		work: work, baseline: emptyProgram, unit: seconds, pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) { return setUp(b), b.emptyProgram() },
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
