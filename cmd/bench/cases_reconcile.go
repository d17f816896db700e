package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// callsPerMegabyte makes a tape of 1,000,000 calls at the usual size.
const callsPerMegabyte = 5000

func reconcileCases() []benchCase {
	return []benchCase{
		againstVerifyingBoth("alike", "MATCHED", func(order []int) []int { return order }),
		againstVerifyingBoth("shuffled", "ALTERED", func(order []int) []int {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			return order
		}),
		againstVerifyingBoth("half missing", "MISSING", func(order []int) []int {
			return slices.DeleteFunc(order, func(call int) bool { return call%2 == 0 })
		}),
	}
}

// againstVerifyingBoth reconciles an agent's tape with a tool's, whose calls
// went through change.
func againstVerifyingBoth(name, verdict string, change func(order []int) []int) benchCase {
	return benchCase{
		work: "reconcile, " + name, baseline: "verify both", unit: seconds, goal: atMost(4),
		setUp: func(b *bench) (ours, baseline sampler) {
			order := make([]int, max(int(b.megabytes*callsPerMegabyte), 10))
			for i := range order {
				order[i] = i
			}
			agent := b.tape(seam.SideAgent, "all", order)
			tool := b.tape(seam.SideTool, name, change(order))
			c := b.arcaeon(func(stdout []byte) error {
				top, _, _ := bytes.Cut(stdout, []byte(`"findings"`))
				return prints(member("verdict", verdict), member("agent", agent.rows), member("tool", tool.rows))(top)
			}, "reconcile", agent.path, tool.path)
			if verdict != "MATCHED" {
				c.code = 1
			}
			return b.time(c), b.time(b.arcaeon(prints(member("verified", 2)), "verify", agent.path, tool.path))
		},
	}
}

// tape returns a tape of the numbered calls, in that order.
func (b *bench) tape(side, name string, order []int) workload {
	digest := func(of string, call int) string { return canon.DigestCanonical([]byte(of + strconv.Itoa(call))) }
	return b.workload(fmt.Sprintf("tape-%s-%s-%d.jsonl", side, name, len(order)), func(path string) error {
		w, idx := ledger.NewWriter(path), 0
		for batch := range slices.Chunk(order, 20_000) {
			var rows [][]byte
			for _, call := range batch {
				idx++
				rows = append(rows, fmt.Appendf(nil,
					`{"evt": %q, "tape": %q, "side": %q, "ns": null, "idx": %d, "tool": "search", "rpc_id": "%d", "req": %q, "resp": %q, "status": "ok"}`,
					seam.TapeEvent, seam.TapeFormat, side, idx, call, digest("req", call), digest("resp", call)))
			}
			if _, err := w.AppendAll(rows); err != nil {
				return err
			}
			if err := b.ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
}
