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
		againstVerifyingBoth("100,000 calls, alike", "MATCHED", 0.1, 1, func(order []int) []int { return order }),
		againstVerifyingBoth("1,000,000 calls, alike", "MATCHED", 1, 1, func(order []int) []int { return order }),
		againstVerifyingBoth("100,000 HTTP calls, 8 in flight", "MATCHED", 0.1, 8, func(order []int) []int {
			for together := range slices.Chunk(order, 8) {
				slices.Reverse(together)
			}
			return order
		}),
		againstVerifyingBoth("1,000,000 calls, shuffled", "ALTERED", 1, 1, func(order []int) []int {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			return order
		}),
		againstVerifyingBoth("1,000,000 calls, half missing", "MISSING", 1, 1, func(order []int) []int {
			return slices.DeleteFunc(order, func(call int) bool { return call%2 == 0 })
		}),
	}
}

// againstVerifyingBoth reconciles an agent's tape with a tool's, whose calls
// went through change. Their number is a share of the usual, and the agent made
// inFlight of them at a time.
func againstVerifyingBoth(name, verdict string, share float64, inFlight int, change func(order []int) []int) benchCase {
	return benchCase{
		work: "reconcile, " + name, baseline: "verify both", unit: seconds, goal: atMost(4),
		setUp: func(b *bench) (ours, baseline sampler) {
			order := make([]int, max(int(share*b.megabytes*callsPerMegabyte), 10))
			for i := range order {
				order[i] = i
			}
			agent := b.tape(seam.SideAgent, inFlight, "all", order)
			tool := b.tape(seam.SideTool, 1, verdict+strconv.Itoa(inFlight), change(order))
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
func (b *bench) tape(side string, inFlight int, name string, order []int) workload {
	digest := func(of string, call int) string { return canon.DigestCanonical([]byte(of + strconv.Itoa(call))) }
	return b.workload(fmt.Sprintf("tape-%s-%d-%s-%d.jsonl", side, inFlight, name, len(order)), func(path string) error {
		w, idx := ledger.NewWriter(path), 0
		for batch := range slices.Chunk(order, 20_000) {
			var rows [][]byte
			for _, call := range batch {
				overlap := ""
				if idx++; inFlight > 1 {
					overlap = fmt.Sprintf(`, %q: %q, %q: %d`, seam.TapeTransport, seam.TransportHTTP, seam.TapeOpenUntil, min(idx+inFlight-1, len(order)))
				}
				rows = append(rows, fmt.Appendf(nil,
					`{"evt": %q, "tape": %q, "side": %q, "ns": null, "idx": %d, "tool": "search", "rpc_id": "%d", "req": %q, "resp": %q, "status": "ok"%s}`,
					seam.TapeEvent, seam.TapeFormat, side, idx, call, digest("req", call), digest("resp", call), overlap))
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
