package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func receiptCases() []benchCase {
	scaling := func(work string, measure func(*bench, int) sampler) benchCase {
		return benchCase{
			work: work + ", 10,000", baseline: "1,000", unit: seconds, goal: atMost(12),
			setUp: func(b *bench) (ours, baseline sampler) {
				return measure(b, 10*b.fewReceipts()), measure(b, b.fewReceipts())
			},
		}
	}
	return []benchCase{
		{
			work: "receipt issue, one", baseline: "log, pin", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				folder := b.temp("plain")
				path := filepath.Join(folder, "l.jsonl")
				return b.issueReceipts(1), b.intoNewFolder(folder, inTurn(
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
		{
			work: "receipt exhibit, one", baseline: "receipt verify", unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				path := filepath.Join(b.receiptFolder(1), "receipts-1-000001.receipt.json")
				return b.time(b.arcaeon(prints("^ARCAEON RECEIPT: backup-restored"), "receipt", "exhibit", path)), b.verifyReceipts(1)
			},
		},
		scaling("receipt issue", (*bench).issueReceipts),
		scaling("receipt verify --batch", (*bench).verifyReceipts),
	}
}

// fewReceipts is 1,000 at the usual size.
func (b *bench) fewReceipts() int { return max(int(5*b.megabytes), 1) }

// intoNewFolder returns s, set to move folder aside before each run. Removing it
// would be charged to the run: ext4 without a journal steps over each recently
// deleted inode, for each file that it creates.
func (b *bench) intoNewFolder(folder string, s sampler) sampler {
	return func() (float64, error) {
		if err := os.Rename(folder, b.temp("done-"+rand.Text())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		return s()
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
	return b.intoNewFolder(folder, b.time(b.arcaeon(prints(fmt.Sprintf(`^%d receipts? issued .* rows=%[1]d `, n)),
		"receipt", "issue", folder+".jsonl", "--out-dir", folder, "--ledger", filepath.Join(folder, "l.jsonl"))))
}

func (b *bench) verifyReceipts(n int) sampler {
	_, err := b.issueReceipts(n)()
	b.keep(err)
	return b.time(b.arcaeon(prints(fmt.Sprintf(": %d VERIFIED, 0 BROKEN, 0 COULD", n)), "receipt", "verify", "--batch", b.receiptFolder(n)))
}
