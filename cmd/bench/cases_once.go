package main

import (
	"fmt"
	"math/rand/v2"
)

// guarded is a ledger of effects, each with its intent and its executed row.
var guarded = shape{"once", func(rng *rand.Rand, n int) string {
	if n%2 == 1 {
		return fmt.Sprintf(`"event": "once.intent", "key": "refund:%07d"`, n/2)
	}
	return fmt.Sprintf(`"event": "once.executed", "key": "refund:%07d", "outcome_digest": "sha256:json-c14n:v1:%064x"`, n/2-1, rng.Uint64())
}}

// guardedRow is the mean length of its lines.
const guardedRow = 176

func onceCases() []benchCase {
	receipt := func(b *bench, w workload) sampler {
		return b.time(b.arcaeon(prints(member("state", "executed")), "once", "receipt", w.path, "refund:0000001"))
	}
	// Each run has a new key, as the index outlives the rows that are taken back.
	run := func(b *bench, w workload) sampler {
		return appending(w, func() (float64, error) {
			return b.time(b.arcaeon(prints("^ran\n$"), "once", "run", w.path, fmt.Sprint(rand.Uint64()), "--", "echo", "ran"))()
		})
	}
	// settle times a subcommand on a key whose command has just failed.
	settle := func(subcommand, want string) func(*bench, workload) sampler {
		return func(b *bench, w workload) sampler {
			return appending(w, func() (float64, error) {
				key := fmt.Sprint(rand.Uint64())
				failing := b.arcaeon(prints("^$"), "once", "run", w.path, key, "--", "false")
				failing.code = 1
				if _, err := b.time(failing)(); err != nil {
					return 0, err
				}
				return b.time(b.arcaeon(prints(want), "once", subcommand, w.path, key))()
			})
		}
	}
	complete, reclaim := settle("complete", member("state", "executed")), settle("reclaim", member("reclaimed", true))
	rebuild := func(b *bench, w workload) sampler {
		return b.time(b.arcaeon(prints("keys_indexed"), "once", "rebuild-index", w.path, "--force"))
	}
	against := func(work string, ours func(*bench, workload) sampler, size func(*bench) float64, pace pace) benchCase {
		return benchCase{
			work: work, baseline: "verify", unit: seconds, goal: atMost(2), pace: pace,
			setUp: func(b *bench) (_, _ sampler) {
				w := b.ledger(guarded, size(b))
				_, err := rebuild(b, w)()
				b.keep(err)
				return ours(b, w), b.time(b.verify(w))
			},
		}
	}
	// At the usual -size of 200 MB, the large one has a million rows.
	large := func(b *bench) float64 { return b.size() / 200 * guardedRow }
	medium := func(b *bench) float64 { return large(b) / 10 }
	noGoal := func(c benchCase) benchCase { c.goal = benchCase{}.goal; return c }
	small := func(*bench) float64 { return smallSize }
	return []benchCase{
		against("once receipt, 1,000,000 rows", receipt, large, usual),
		against("once run, 1,000,000 rows", run, large, usual),
		against("once receipt, a 10 kB ledger", receipt, small, brief),
		against("once run, a 10 kB ledger", run, small, brief),
		noGoal(against("once complete, a 10 kB ledger", complete, small, brief)),
		noGoal(against("once complete, 100,000 rows", complete, medium, usual)),
		noGoal(against("once reclaim, a 10 kB ledger", reclaim, small, brief)),
		noGoal(against("once reclaim, 100,000 rows", reclaim, medium, usual)),
		noGoal(against("once rebuild-index, a 10 kB ledger", rebuild, small, brief)),
		noGoal(against("once rebuild-index, 100,000 rows", rebuild, medium, usual)),
	}
}
