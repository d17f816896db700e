//go:build interop && linux

package interop

import (
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

const bigRowSize = 2 << 20

// Not parallel: to kill a writer inside its write, the test needs a core to itself.
func TestKilledWritersOfBigRows(t *testing.T) {
	const leastRounds, mostRounds, leastTorn = 12, 300, 5
	rng := rand.New(rand.NewPCG(4, 0))
	row := `{"output": "` + strings.Repeat("x", bigRowSize) + "\"}\n"
	rounds, tornTails := 0, 0
	for ; rounds < leastRounds || tornTails < leastTorn; rounds++ {
		if rounds == mostRounds {
			t.Fatalf("only %d torn tails in %d rounds, which proves too little", tornTails, rounds)
		}
		path := tempLedger(t)
		reported := logRows(t, path, numbered("before", 1)...)
		tails := []string{""}
		// The second writer may be killed while it recovers from the first.
		for _, moment := range []func(){afterGrowth(t, path, rng), afterDelay(rng)} {
			reported = append(reported, killWriter(t, path, row, moment)...)
			last := tails[len(tails)-1]
			if wantSurvived(t, path, reported, last).Scope == "bounded_torn_tail" {
				content := read(t, path)
				if tail := content[strings.LastIndexByte(content, '\n')+1:]; tail != last {
					tails = append(tails, tail)
				}
			}
		}
		tornTails += len(tails) - 1
		wantRecovers(t, path, reported, tails...)
		must(t, os.Remove(path))
	}
	t.Logf("%d kills left %d torn tails", 2*rounds, tornTails)
}

func afterDelay(rng *rand.Rand) func() {
	delay := time.Duration(rng.Int64N(int64(40 * time.Millisecond)))
	return func() { time.Sleep(delay) }
}

// afterGrowth waits until the ledger has a random size. The write is a small
// part of a writer's time, so a delay alone would seldom end inside it.
func afterGrowth(t *testing.T, path string, rng *rand.Rand) func() {
	size := int64(len(read(t, path))) + 1 + rng.Int64N(2*bigRowSize)
	return func() {
		for start := time.Now(); time.Since(start) < patience; {
			if info, err := os.Stat(path); err != nil || info.Size() >= size {
				return
			}
		}
	}
}

// killWriter streams row three times, kills the writer once moment has
// returned, and returns the chains that it reported.
func killWriter(t *testing.T, path, row string, moment func()) []string {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := command(t, binary, streamArgs(path)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	go func() {
		for range 3 { // the pipe stays open, so the writer waits to be killed
			_, _ = io.WriteString(in, row)
		}
	}()
	moment()
	must(t, cmd.Process.Kill())
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		t.Fatalf("the writer ended by itself: %v\n%s", err, &stderr)
	}
	return strings.Fields(stdout.String())
}
