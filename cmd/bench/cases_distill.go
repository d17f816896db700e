package main

import (
	"fmt"
	"io"
	"math/rand/v2"
)

func distillCases() (cases []benchCase) {
	for _, format := range []struct{ name, head, row, tail string }{
		{"JSON", "[", `{"id": %d, "status": "ok", "ms": %d, "note": "the batch was written to the queue"}, `, "{}]"},
		{"text", "", "Step %d of the rollout finished on node %d without a delay. ", ""},
		{"CSV", "id,qty,note\n", "%d,%d,the batch was written to the queue\n", ""},
	} {
		// At the usual -size of 200 MB.
		for _, size := range []float64{10, 100} {
			prepare := func(b *bench) (command, string) {
				bytes := int(b.size() / 200 * size)
				w := b.lines(fmt.Sprintf("distill-%s-%d", format.name, bytes), func(out io.Writer) error {
					rng := rand.New(rand.NewPCG(1, 1))
					for i, written := 0, 0; written < bytes; i++ {
						row := fmt.Sprintf(format.row, i, rng.IntN(1000))
						if i == 0 {
							row = format.head + row
						}
						n, _ := io.WriteString(out, row)
						written += n
					}
					_, err := io.WriteString(out, format.tail)
					return err
				})
				return b.arcaeon(prints(member("truncated", true)), "distill", w.path, "--budget", "200"), w.path
			}
			name := fmt.Sprintf("%g MB of %s", size, format.name)
			cases = append(cases, benchCase{
				work: "distill, " + name, baseline: openssl, unit: seconds, goal: atMost(8),
				setUp: func(b *bench) (_, _ sampler) {
					c, path := prepare(b)
					return b.time(c), b.openssl(path)
				},
			})
			if canMeasurePeak {
				cases = append(cases, benchCase{
					work: "distill memory, " + name, unit: megabytes, goal: underMegabytes(4 * size),
					setUp: func(b *bench) (_, _ sampler) {
						c, _ := prepare(b)
						return b.peak(c), nil
					},
				})
			}
		}
	}
	return cases
}
