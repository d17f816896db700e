package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A shape is a kind of row.
type shape struct {
	name string
	// members returns those of row n, but for ts and chain. Keys are out of order,
	// as they are in real rows.
	members func(rng *rand.Rand, n int) string
}

var (
	calls   = shape{"calls", callMembers}
	tiny    = shape{"tiny", tinyMembers}
	text    = shape{"text", textMembers}
	numbers = shape{"numbers", numberMembers}
	layouts = shape{"layouts", layoutMembers}
	huge    = shape{"huge", hugeMembers}
)

// chainSize is what a writer adds to a row.
const chainSize = len(`, "chain": ""`) + 32 + len("\n")

// rows yields the same rows each time, enough for a ledger of size bytes.
func (s shape) rows(size float64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		rng := rand.New(rand.NewPCG(1, 0))
		start := time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
		for n, left := 1, size; left > 0; n++ {
			ts := start.Add(time.Duration(n) * time.Second).Format(ledger.TimeLayout)
			row := fmt.Appendf(nil, `{%s, "ts": "%s"}`, s.members(rng, n), ts)
			if left -= float64(len(row) + chainSize); !yield(row) {
				return
			}
		}
	}
}

var (
	tools = []string{"lookup", "write_file", "send_message", "refund"}
	words = strings.Fields("list find a new invoice ticket branch status from report table retry 注文 naïve to")
)

func pick(rng *rand.Rand, from []string) string { return from[rng.IntN(len(from))] }

func phrase(rng *rand.Rand, count int) string {
	picked := make([]string, count)
	for i := range picked {
		picked[i] = pick(rng, words)
	}
	return strings.Join(picked, " ")
}

func digest(rng *rand.Rand) string {
	return fmt.Sprintf("sha256:json-c14n:v1:%016x%016x%016x%016x", rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64())
}

// callMembers makes a tool call, which is about 490 bytes as a line.
func callMembers(rng *rand.Rand, n int) string {
	return fmt.Sprintf(`"evt": "tool_call", "seq": %d, "run_id": "%016x", "tool": "%s", `+
		`"args": {"query": "%s", "limit": %d, "dry_run": false}, `+
		`"args_digest": "%s", "result_digest": "%s", "status": "ok", "ms": %d`,
		n, rng.Uint64(), pick(rng, tools), phrase(rng, 8), rng.IntN(100), digest(rng), digest(rng), rng.IntN(5000))
}

func tinyMembers(rng *rand.Rand, n int) string {
	return fmt.Sprintf(`"tool": "%s", "n": %d`, pick(rng, words), n)
}

// textMembers makes one string of 2 to 40 kB, with escapes and non-ASCII text.
func textMembers(rng *rand.Rand, n int) string { return outputMembers(rng, n, 2000+rng.IntN(38_000)) }

func hugeMembers(rng *rand.Rand, n int) string { return outputMembers(rng, n, 2e6) }

func outputMembers(rng *rand.Rand, n, size int) string {
	var output []byte
	for len(output) < size {
		output = fmt.Appendf(output, `\"%s\"\t%s\n`, phrase(rng, 12), phrase(rng, 4))
	}
	return fmt.Sprintf(`"tool": "shell", "stdout": "%s", "n": %d`, output, n)
}

// numberMembers makes floats in nested objects, most with 16 or 17 digits.
func numberMembers(rng *rand.Rand, n int) string {
	samples := make([]string, 6)
	for i := range samples {
		samples[i] = fmt.Sprintf(`{"y": %v, "x": %v, "cost": %.4f}`, rng.Float64(), (rng.Float64()-0.5)*2e6, rng.Float64())
	}
	return fmt.Sprintf(`"tool": "rank", "result": {"samples": [%s], "eps": 1e-%d}, "n": %d`, strings.Join(samples, ", "), rng.IntN(12), n)
}

// layoutMembers makes a row in one of 200 layouts, with optional members and an
// object whose keys are data. So a row says little about the next.
func layoutMembers(rng *rand.Rand, n int) string {
	layout := rand.New(rand.NewPCG(rng.Uint64N(200), 1))
	out := fmt.Appendf(nil, `"n": %d`, n)
	for i := range 3 + layout.IntN(14) {
		key, kind, optional := pick(layout, words)+"_"+pick(layout, words), layout.IntN(5), layout.IntN(4) == 0
		if optional && rng.IntN(2) == 0 {
			continue
		}
		switch out = fmt.Appendf(out, `, "%s%d": `, key, i); kind {
		case 0:
			out = fmt.Append(out, rng.IntN(1e6))
		case 1:
			out = fmt.Appendf(out, `[%t, null, %.2f]`, rng.IntN(2) == 0, 100*rng.Float64())
		case 2:
			out = fmt.Appendf(out, `{"%08x": 1, "%06x": 2, "%07x": 3}`, rng.Uint32(), rng.Uint32N(1<<24), rng.Uint32N(1<<28))
		default:
			out = fmt.Appendf(out, `"%s"`, phrase(rng, 1+rng.IntN(6)))
		}
	}
	return string(out)
}
