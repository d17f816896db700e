package main

import (
	"context"
	"os"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
)

// hostedCases measures the hosted witness's client, against a fake on loopback.
func hostedCases() []benchCase {
	stamp := func(work string, p pace, file func(*bench) workload) benchCase {
		return benchCase{work: work, baseline: openssl, unit: seconds, pace: p, setUp: func(b *bench) (ours, baseline sampler) {
			w := file(b)
			b.startWitness()
			return b.time(b.arcaeon(prints(member("ok", true)), "stamp", w.path)), b.openssl(w.path)
		}}
	}
	// afterPin times a verb on a ledger that the witness already has a pin of.
	afterPin := func(name, key string) []benchCase {
		return atEachSize(name+" --remote", func(b *bench, w workload) sampler {
			b.startWitness()
			url := os.Getenv(hosted.URLVariable)
			_, err := b.time(b.arcaeon(prints(member("status", 201)), "pin", w.path, "--remote", "--ns", "bench"))()
			b.keep(err)
			timed := b.time(b.arcaeon(prints(member(key, w.rows)), name, w.path, "--remote", "--ns", "bench"))
			return func() (float64, error) { // the other side may have started a witness since
				if err := os.Setenv(hosted.URLVariable, url); err != nil {
					return 0, err
				}
				return timed()
			}
		})
	}
	return slices.Concat([]benchCase{
		stamp("stamp, a 10 kB file", brief, func(b *bench) workload { return b.ledger(calls, smallSize) }),
		stamp("stamp, a 200 MB file", usual, func(b *bench) workload { return b.ledger(calls, b.size()) }),
		againstATenthOfALedger("stamp", func(b *bench, w workload) sampler {
			b.startWitness()
			return b.time(b.arcaeon(prints(member("ok", true)), "stamp", w.path))
		}),
		againstStartUp("credits", func(b *bench) sampler {
			b.startWitness()
			return b.time(b.arcaeon(prints("credits"), "credits"))
		}),
		againstStartUp("buy", func(b *bench) sampler { return b.time(b.arcaeon(prints("https://"), "buy")) }),
	}, afterPin("pin", "rows"), afterPin("verify", "pinned_rows"))
}

// startWitness starts a witness, which the commands run from then on use.
func (b *bench) startWitness() {
	w := hostedtest.Start()
	w.Set(func(s *hostedtest.Settings) { s.Cap, s.FreeStamps = 1<<30, 1<<30 })
	context.AfterFunc(b.ctx, w.Close)
	b.keep(os.Setenv(hosted.URLVariable, w.URL))
	b.keep(os.Setenv(hosted.KeyVariable, hostedtest.Key))
}
