package main

import (
	"fmt"
	"io"
	"math/rand/v2"
)

// A distillInput is a head, rows that each hold their number and a random one, and a tail.
type distillInput struct{ name, head, row, tail string }

func distillCases() (cases []benchCase) {
	items := distillInput{"JSON", "[", `{"id": %d, "status": "ok", "ms": %d, "note": "the batch was written to the queue"}, `, "{}]"}
	for _, input := range []distillInput{
		items,
		{"text", "", "Step %d of the rollout finished on node %d without a delay. ", ""},
		{"CSV", "id,qty,note\n", "%d,%d,the batch was written to the queue\n", ""},
	} {
		for _, size := range []float64{10, 100} {
			name, rows := fmt.Sprintf("%g MB of %s", size, input.name), input.rowsIn(size)
			cases = append(cases, input.timeCase("distill, "+name, rows), input.timeCase("distill --fill, "+name, rows, "--fill"))
			if canMeasurePeak {
				cases = append(cases, benchCase{
					work: "distill memory, " + name, unit: megabytes, goal: underMegabytes(4 * size),
					setUp: func(b *bench) (_, _ sampler) { return b.peak(b.distilling(input.write(b, rows))), nil },
				})
			}
		}
	}
	const wide = "one object of 400,000 keys"
	object := distillInput{"object", "{", `"order-%d": "shipped from depot %d", `, `"": ""}`}
	cases = append(cases, object.timeCase("distill, "+wide, 400_000), object.timeCase("distill --fill, "+wide, 400_000, "--fill"))
	for _, size := range []float64{10, 100} {
		cases = append(cases, benchCase{
			work: fmt.Sprintf("distill --check, %g MB of JSON", size), baseline: openssl, unit: seconds,
			setUp: func(b *bench) (_, _ sampler) {
				path := items.write(b, items.rowsIn(size))
				report := b.saved("distilled", "distill", path, "--budget", "200")
				return b.time(b.arcaeon(prints(member("verdict", "VERIFIED")), "distill", path, "--check", report)), b.openssl(path)
			},
		})
	}
	return cases
}

// rowsIn returns about how many rows make so many MB.
func (in distillInput) rowsIn(megabytes float64) int {
	typical := func(rows int) int { return int(megabytes * 1e6 / float64(len(fmt.Sprintf(in.row, rows/2, 500)))) }
	return typical(typical(0))
}

// write makes a file of so many rows at the usual -size of 200 MB, and returns its path.
func (in distillInput) write(b *bench, rows int) string {
	rows = int(float64(rows) * b.megabytes / 200)
	return b.lines(fmt.Sprintf("distill-%s-%d-rows", in.name, rows), func(out io.Writer) error {
		rng := rand.New(rand.NewPCG(1, 1))
		_, _ = io.WriteString(out, in.head)
		for i := range rows {
			fmt.Fprintf(out, in.row, i, rng.IntN(1000))
		}
		_, err := io.WriteString(out, in.tail)
		return err
	}).path
}

func (b *bench) distilling(path string, flags ...string) command {
	return b.arcaeon(prints(member("truncated", true)), append([]string{"distill", path, "--budget", "200"}, flags...)...)
}

func (in distillInput) timeCase(work string, rows int, flags ...string) benchCase {
	return benchCase{work: work, baseline: openssl, unit: seconds, goal: atMost(8), setUp: func(b *bench) (_, _ sampler) {
		path := in.write(b, rows)
		return b.time(b.distilling(path, flags...)), b.openssl(path)
	}}
}
