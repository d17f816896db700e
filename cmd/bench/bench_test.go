package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	launchIfAsked()
	m.Run()
}

func tinyOptions(t *testing.T) options {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "arcaeon.exe")
	if out, err := exec.Command("go", "build", "-o", binary, "../arcaeon").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return options{binary: binary, megabytes: 0.05, runs: 1}
}

func openBench(t *testing.T, opts options) *bench {
	t.Helper()
	b, err := newBench(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.close)
	return b
}

func TestRunner(t *testing.T) {
	opts := tinyOptions(t)

	t.Run("our side of each case gives a figure", func(t *testing.T) {
		b := openBench(t, opts)
		for _, c := range allCases(options{large: true}) {
			if strings.HasPrefix(c.baseline, "CPython") || c.builds {
				continue // setting up looks for them
			}
			ours, _ := c.setUp(b)
			if b.err != nil {
				t.Fatalf("%s: %v", c.work, b.err)
			}
			if figure, err := ours(); err != nil || figure < 0 {
				t.Errorf("%s: %v, %v", c.work, figure, err)
			}
		}
	})

	t.Run("a kept folder is reused unchanged", func(t *testing.T) {
		opts := opts
		opts.dir = t.TempDir()
		cases, err := selectCases(allCases(opts), "^declare|AppendJSON")
		if err != nil {
			t.Fatal(err)
		}
		var contents [2]string
		for i := range contents {
			var out strings.Builder
			if err := run(t.Context(), opts, cases, &out, io.Discard); err != nil {
				t.Fatal(err)
			}
			if got, want := strings.Count(out.String(), "\n|"), 2+len(cases); got != want {
				t.Errorf("the table has %d lines, want %d:\n%s", got, want, &out)
			}
			content, err := os.ReadFile(filepath.Join(opts.dir, "edited-calls-50000.jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			contents[i] = string(content)
		}
		if contents[0] != contents[1] {
			t.Error("the second run changed a workload")
		}
	})

	t.Run("a wrong result gives no figure", func(t *testing.T) {
		b := openBench(t, opts)
		w := b.ledger(calls, smallSize)
		longer := w
		longer.rows++
		for want, s := range map[string]sampler{
			"exit 1, want 0":       b.time(b.verify(b.rewritten("broken", w, backdated))),
			"does not match":       b.time(b.verify(longer)),
			"lines of output":      b.time(b.arcaeon(printsLines(0), "version")),
			"nothing was appended": appending(w, b.time(b.verify(w))),
			"rows, want 2":         writingRate(b.temp("new"), 2, b.time(b.arcaeon(printsChain, "log", b.temp("new"), "{}"))),
		} {
			if _, err := s(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
	})

	t.Run("peak memory is the command's own", func(t *testing.T) {
		if !canMeasurePeak {
			t.Skip("this system reports no peak")
		}
		ballast := slices.Repeat([]byte{1}, 100e6)
		b := openBench(t, opts)
		peak, err := b.peak(b.verify(b.ledger(calls, smallSize)))()
		if err != nil || peak < 1e6 || peak >= float64(len(ballast)) {
			t.Errorf("got %v bytes, %v", peak, err)
		}
	})
}

func TestRunsAlternate(t *testing.T) {
	for pace, want := range map[pace]string{usual: "ababab", slowBaseline: "aaba"} {
		var order string
		side := func(name string, figures ...float64) sampler {
			return func() (float64, error) {
				order += name
				return figures[strings.Count(order, name)-1], nil
			}
		}
		b := &bench{options: options{runs: 3}, ctx: t.Context()}
		r, err := b.measure(benchCase{pace: pace, setUp: func(*bench) (sampler, sampler) { return side("a", 9, 1, 2), side("b", 5, 7, 4) }})
		if err != nil || order != want || r.ours != 2 || r.theirs != 5 {
			t.Errorf("order %s with medians %v and %v (%v), want %s with 2 and 5", order, r.ours, r.theirs, err, want)
		}
	}
}

func TestTable(t *testing.T) {
	got := table([]result{
		{benchCase{work: "read", baseline: "cat", unit: seconds, goal: atMost(1.5)}, 0.25, 0.125},
		{benchCase{work: "write", baseline: "dd", unit: rowsPerSecond, goal: atLeast(100)}, 1234567, 1000},
		{benchCase{work: "memory", unit: megabytes, goal: underMegabytes(64)}, 12e6, 0},
	})
	const want = `| Work   |             Ours | Baseline |   Its figure |    Ratio | Goal    | Met |
|--------|-----------------:|----------|-------------:|---------:|---------|-----|
| read   |           250 ms | cat      |       125 ms |    2.00× | ≤ 1.5×  | NO  |
| write  | 1,234,567 rows/s | dd       | 1,000 rows/s | 1234.57× | ≥ 100×  | yes |
| memory |          12.0 MB |          |              |          | < 64 MB | yes |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
