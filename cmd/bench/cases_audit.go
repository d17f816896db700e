package main

import "fmt"

func auditCases() []benchCase {
	folderFor := func(b *bench, w workload) string { return b.temp(fmt.Sprint("bundle-", w.rows)) }
	export := func(b *bench, w workload) sampler {
		folder := folderFor(b, w)
		return fromScratch(folder, b.time(b.arcaeon(prints("Verdict: VERIFIED"), "audit", "export", w.path, folder)))
	}
	exportOf := func(work string, size func(*bench) float64, pace pace) benchCase {
		return benchCase{
			work: work, baseline: "verify, cp, sync, openssl dgst", unit: seconds, goal: atMost(1), pace: pace,
			setUp: func(b *bench) (ours, baseline sampler) {
				w, copied := b.ledger(calls, size(b)), b.temp("copy")
				silent := func(args ...string) sampler { return b.time(command{args: args, check: printsLines(0)}) }
				return export(b, w), fromScratch(copied, inTurn(
					b.time(b.verify(w)), silent("cp", w.path, copied), silent("sync", copied), b.openssl(copied)))
			},
		}
	}
	verify := func(b *bench, w workload) sampler {
		_, err := export(b, w)()
		b.keep(err)
		return b.time(b.arcaeon(prints(fmt.Sprintf("^VERIFIED: %d records", w.rows)), "audit", "verify", folderFor(b, w)))
	}
	verifyOf := func(work string, size func(*bench) float64, pace pace) benchCase {
		return benchCase{
			work: work, baseline: "verify, openssl dgst", unit: seconds, pace: pace,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, size(b))
				return verify(b, w), inTurn(b.time(b.verify(w)), b.openssl(w.path))
			},
		}
	}
	small := func(*bench) float64 { return smallSize }
	return []benchCase{
		exportOf("audit export, a 10 kB ledger", small, brief),
		exportOf("audit export, 200 MB", (*bench).size, usual),
		againstATenthOfALedger("audit export", export),
		verifyOf("audit verify, a bundle of 10 kB", small, brief),
		verifyOf("audit verify, a bundle of 200 MB", (*bench).size, usual),
		againstATenthOfALedger("audit verify", verify),
	}
}

// inTurn returns the sum of the steps' figures.
func inTurn(steps ...sampler) sampler {
	return func() (sum float64, err error) {
		for _, step := range steps {
			figure, err := step()
			if err != nil {
				return 0, err
			}
			sum += figure
		}
		return sum, nil
	}
}
