package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A class is a roster and its ballots, in a scratch folder.
type class struct {
	folder   string
	trainees int
}

func (b *bench) class(trainees int) class {
	c := class{b.temp(fmt.Sprint("class-", trainees)), trainees}
	if _, err := os.Stat(c.folder); err == nil {
		return c
	}
	b.keep(os.MkdirAll(c.folder, 0o777))
	roster := []byte("trainee,ballot_path\n")
	for i := range trainees {
		name := fmt.Sprintf("%d.json", i)
		roster = fmt.Appendf(roster, "Trainee %d,%s\n", i, name)
		ballot := fmt.Appendf(nil, `{"score": %d, "steps": [{"step": "location", "hit": true, "weight": 0.3}], "attempt": %d}`, i%101, i)
		b.keep(os.WriteFile(filepath.Join(c.folder, name), ballot, 0o600))
	}
	b.keep(os.WriteFile(filepath.Join(c.folder, "roster.csv"), roster, 0o600))
	return c
}

func (c class) receipts() string { return filepath.Join(c.folder, "out") }

func (c class) issue(b *bench) sampler {
	return b.intoNewFolder(c.receipts(), b.time(b.arcaeon(prints(fmt.Sprintf("^%d ballot receipts? issued", c.trainees)),
		"receipt", "ballot", "--roster", filepath.Join(c.folder, "roster.csv"), "--scenario", "drill",
		"--out-dir", c.receipts(), "--ledger", filepath.Join(c.receipts(), "class.jsonl"))))
}

// sumUp issues the class's receipts, and returns a sampler of a subcommand that writes out from them.
func (c class) sumUp(b *bench, subcommand, out string) sampler {
	_, err := c.issue(b)()
	b.keep(err)
	out = filepath.Join(c.folder, out)
	return fromScratch(out, b.time(b.arcaeon(prints(fmt.Sprintf(": %d VERIFIED, 0 BROKEN, 0 COULD", c.trainees)),
		"receipt", subcommand, c.receipts(), "--out", out)))
}

func ballotCases() (cases []benchCase) {
	add := func(work string, run func(*bench, class) sampler) {
		cases = append(cases, benchCase{
			work: work + ", 20 receipts", baseline: emptyProgram, unit: seconds, pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) { return run(b, b.class(20)), b.emptyProgram() },
		}, benchCase{
			work: work + ", 10,000 receipts", baseline: "a tenth as many", unit: seconds, goal: atMost(12),
			setUp: func(b *bench) (ours, baseline sampler) {
				return run(b, b.class(10*b.fewReceipts())), run(b, b.class(b.fewReceipts()))
			},
		})
	}
	add("receipt ballot --roster", func(b *bench, c class) sampler { return c.issue(b) })
	add("receipt roster-report", func(b *bench, c class) sampler { return c.sumUp(b, "roster-report", "report.csv") })
	add("receipt archive", func(b *bench, c class) sampler { return c.sumUp(b, "archive", "class.zip") })
	return cases
}
