package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

func receiptCases() []benchCase {
	scaling := func(work string, measure func(*bench, int) sampler) benchCase {
		return benchCase{
			work: work + ", 10,000", baseline: "1,000", unit: seconds, goal: atMost(12),
			setUp: func(b *bench) (ours, baseline sampler) { return measure(b, 10_000), measure(b, 1000) },
		}
	}
	return []benchCase{
		{
			work: "receipt issue, one", baseline: "log, pin", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				folder := b.temp("plain")
				path := filepath.Join(folder, "l.jsonl")
				return b.issueReceipts(1), fromScratch(folder, inTurn(
					b.time(b.arcaeon(printsChain, "log", path, `{"evt": "receipt"}`)),
					b.time(b.arcaeon(prints(member("rows", 1)), "pin", path, "--witness", path+".pins", "--ns", "bench"))))
			},
		},
		{
			work: "receipt verify, one", baseline: "verify, its ledger", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				return b.verifyReceipts(1), b.time(b.arcaeon(prints(member("rows", 1)), "verify", filepath.Join(b.receiptFolder(1), "l.jsonl")))
			},
		},
		scaling("receipt issue", (*bench).issueReceipts),
		scaling("receipt verify --batch", (*bench).verifyReceipts),
	}
}

func (b *bench) receiptFolder(n int) string { return b.temp(fmt.Sprint("receipts-", n)) }

// issueReceipts times the issuing of n receipts, with pins, in a new ledger.
func (b *bench) issueReceipts(n int) sampler {
	b.keep(os.Unsetenv("ARCAEON_WITNESS_KEY")) // or the pins would go to a real witness
	var bodies bytes.Buffer
	for i := range n {
		fmt.Fprintf(&bodies, `{"kind": "backup-restored", "subject": {"backup": "db-%d"}, "checks": [{"rows": %d, "seconds": 1.5}], `+
			`"scope": {"proves": ["the backup was restored"], "does_not_prove": ["that it was the latest"]}}`+"\n", i, 7*i)
	}
	folder := b.receiptFolder(n)
	b.keep(os.WriteFile(folder+".jsonl", bodies.Bytes(), 0o600))
	return fromScratch(folder, b.time(b.arcaeon(prints(fmt.Sprintf(`^%d receipts? issued .* rows=%[1]d `, n)),
		"receipt", "issue", folder+".jsonl", "--out-dir", folder, "--ledger", filepath.Join(folder, "l.jsonl"))))
}

func (b *bench) verifyReceipts(n int) sampler {
	_, err := b.issueReceipts(n)()
	b.keep(err)
	return b.time(b.arcaeon(prints(fmt.Sprintf(": %d VERIFIED, 0 BROKEN, 0 COULD", n)), "receipt", "verify", "--batch", b.receiptFolder(n)))
}
