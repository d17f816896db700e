package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// libraryCases measures calls in this process, which the -bin flag does not affect.
func libraryCases() []benchCase {
	return []benchCase{
		{
			work: "ledger.VerifyFile, tool calls", baseline: "crypto/sha256", unit: seconds,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, b.size())
				return timed(func() error { return verifyFile(w) }), timed(func() error { return copyFile(sha256.New(), w.path) })
			},
		},
		appendCase("Writer.AppendJSON, 1 goroutine", 1, 400),
		appendCase("Writer.AppendJSON, 64 goroutines", 64, 20),
	}
}

func verifyFile(w workload) error {
	if r := ledger.VerifyFile(w.path, ledger.Options{}); r.Verdict != verdict.Verified || r.Rows != int64(w.rows) {
		return fmt.Errorf("%s is %v with %d rows, want %v with %d", w.path, r.Verdict, r.Rows, verdict.Verified, w.rows)
	}
	return nil
}

// appendCase appends one part in parts of a ledger's size.
func appendCase(work string, goroutines int, parts float64) benchCase {
	return benchCase{
		work: work, baseline: "write and fsync a row", unit: rowsPerSecond,
		setUp: func(b *bench) (ours, baseline sampler) {
			path := b.temp("appended.jsonl")
			rows := slices.Collect(calls.rows(b.size() / parts))
			few := rows[:min(len(rows), 1000)]
			return writingRate(path, len(rows), timed(func() error { return appendRows(path, rows, goroutines) })),
				writingRate(path, len(few), timed(func() error { return writeAndSync(path, few) }))
		},
	}
}

func appendRows(path string, rows [][]byte, goroutines int) error {
	w := ledger.NewWriter(path)
	errs := make([]error, goroutines)
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for i := g; i < len(rows) && errs[g] == nil; i += goroutines {
				_, errs[g] = w.AppendJSON(rows[i])
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

// writeAndSync is the least that makes each row durable in turn.
func writeAndSync(path string, rows [][]byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, row := range rows {
		if _, err := fmt.Fprintf(file, "%s\n", row); err != nil {
			return err
		}
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return nil
}
