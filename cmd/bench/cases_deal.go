package main

import (
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

func dealCases() []benchCase {
	small := func(*bench) int { return 20 }
	large := func(b *bench) int { return max(int(b.megabytes*callsPerMegabyte), 20) }
	return []benchCase{
		{
			work: "deal pay, 1,000,000 rows", baseline: emptyProgram, unit: seconds, goal: atMost(4), pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.dealTape("buyer", large(b))
				pay := b.arcaeon(prints(member("kind", "deal.pay")), "deal", "pay", w.path,
					"--deal", "d-3", "--party", "buyer", "--rail", "card", "--reference", "r", "--amount", "1", "--currency", "USD")
				return appending(w, b.time(pay)), b.emptyProgram()
			},
		},
		{
			work: "deal ship, 1,000,000 rows", baseline: "verify", unit: seconds, goal: atMost(2),
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.dealTape("seller", large(b))
				ship := b.arcaeon(prints(member("after_cancel", false)), "deal", "ship", w.path, "--deal", "d-3", "--carrier", "ups", "--tracking", "1")
				return appending(w, b.time(ship)), b.time(b.arcaeon(prints(member("rows", w.rows)), "verify", w.path))
			},
		},
		disputeCase("deal dispute, 20 rows", small),
		disputeCase("deal dispute, 1,000,000 rows a tape", large),
		tapeCase("deal commit, 20 rows", small, brief, dealCommit),
		tapeCase("deal commit, 1,000,000 rows", large, usual, dealCommit),
		tapeCase("deal show, 20 rows", small, brief, dealShow),
		tapeCase("deal show, 1,000,000 rows", large, usual, dealShow),
		packCase("deal pack, 20 rows", small, brief),
		packCase("deal pack, 1,000,000 rows a tape", large, usual),
	}
}

// tapeCase measures a subcommand that reads the buyer's tape.
func tapeCase(work string, rows func(*bench) int, p pace, run func(*bench, workload) sampler) benchCase {
	return benchCase{
		work: work, baseline: "verify", unit: seconds, pace: p,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.dealTape("buyer", rows(b))
			return run(b, w), b.time(b.verify(w))
		},
	}
}

func dealCommit(b *bench, w workload) sampler {
	return appending(w, b.time(b.arcaeon(prints(member("kind", "deal.commit")), "deal", "commit", w.path,
		"--deal", "d-3", "--party", "buyer", "--seller", "acme", "--item", "pens:1:1", "--total", "1", "--currency", "USD")))
}

func dealShow(b *bench, w workload) sampler {
	return b.time(b.arcaeon(printsLines(2), "deal", "show", w.path, "--deal", "d-3"))
}

func packCase(work string, rows func(*bench) int, p pace) benchCase {
	return benchCase{
		work: work, baseline: "deal dispute", unit: seconds, pace: p,
		setUp: func(b *bench) (ours, baseline sampler) {
			buyer, seller, pack := b.dealTape("buyer", rows(b)).path, b.dealTape("seller", rows(b)).path, b.temp("pack")
			return fromScratch(pack, b.time(b.arcaeon(prints("^MATCHED 2 of 2 "), "deal", "pack", "d-3", "--buyer", buyer, "--seller", seller, "-o", pack))),
				b.time(b.arcaeon(prints("^MATCHED 2 of 2 "), "deal", "dispute", "d-3", "--buyer", buyer, "--seller", seller))
		},
	}
}

func disputeCase(work string, rows func(*bench) int) benchCase {
	return benchCase{
		work: work, baseline: "verify both", unit: seconds, goal: atMost(2),
		setUp: func(b *bench) (ours, baseline sampler) {
			buyer, seller := b.dealTape("buyer", rows(b)).path, b.dealTape("seller", rows(b)).path
			return b.time(b.arcaeon(prints("^MATCHED 2 of 2 "), "deal", "dispute", "d-3", "--buyer", buyer, "--seller", seller)),
				b.time(b.arcaeon(prints(member("verified", 2)), "verify", buyer, seller))
		},
	}
}

// dealTape returns a party's tape of many deals, each a commit and a payment.
func (b *bench) dealTape(party string, rows int) workload {
	return b.workload(fmt.Sprintf("deals-%s-%d.jsonl", party, rows), func(path string) error {
		w := ledger.NewWriter(path)
		var batch [][]byte
		for i := range rows {
			step, shared := "pay", fmt.Appendf(nil, `{"amount":"19.00","currency":"USD","rail":"card","reference":"ch_%d"}`, i)
			if i%2 == 0 {
				step, shared = "commit", fmt.Appendf(nil, `{"mandate_digest":null,"terms":{"buyer_ref":"po-%d","currency":"USD",`+
					`"items":[{"qty":2,"sku":"pens-12","unit_price":"9.50"}],"seller":"acme","ship_to_digest":null,"total":"19.00"}}`, i)
			}
			batch = append(batch, fmt.Appendf(nil, `{"kind": "deal.%s", "deal": "d-%d", "party": %q, "step_digest": %q, "shared": %s}`,
				step, i/2, party, canon.DigestCanonical(shared), shared))
			if len(batch) < 20_000 && i < rows-1 {
				continue
			}
			if _, err := w.AppendAll(batch); err != nil || b.ctx.Err() != nil {
				return errors.Join(err, b.ctx.Err())
			}
			batch = batch[:0]
		}
		return nil
	})
}
