package main

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/witness"
)

// collect asks all the witnesses at once. It guesses that each holds the last
// size that was signed; one that does not says what it holds, and is asked again.
func (s *signing) collect(ctx context.Context, read *scan, signed *checkpoint.Checkpoint) []answer {
	const rounds = 3
	answers := make([]answer, len(s.policy.Witnesses))
	held := map[int]int64{} // by witness, for those still to ask
	for i := range answers {
		held[i] = slices.Max(append(s.store.sizes(), 0))
	}
	for round := 0; round < rounds && len(held) > 0; round++ {
		read = provingFrom(ctx, read, signed, held)
		var asking sync.WaitGroup
		for i, old := range held {
			proof, err := read.tree.Consistency(old)
			if err != nil {
				answers[i].err = errors.New("the ledger could not be read again, to prove it from the size that this witness holds")
				continue
			}
			asking.Go(func() {
				answers[i].signature, answers[i].err = witness.Ask(ctx, s.policy.Witnesses[i], signed, old, proof)
			})
		}
		asking.Wait()
		clear(held)
		for i, a := range answers {
			if stale, ok := errors.AsType[witness.StaleError](a.err); ok {
				held[i] = stale.Size
			}
		}
	}
	return answers
}

// provingFrom returns a scan that can prove the signed tree from each held size,
// which may take another pass. If that fails, it returns the scan it was given.
func provingFrom(ctx context.Context, read *scan, signed *checkpoint.Checkpoint, held map[int]int64) *scan {
	again := &scan{path: read.path, limit: signed.Size}
	needed := false
	for _, size := range held {
		_, err := read.tree.Consistency(size)
		needed, again.sizes = needed || err != nil, append(again.sizes, size)
	}
	if !needed || again.run(ctx) != nil || again.extends(signed, "") != nil {
		return read
	}
	return again
}
