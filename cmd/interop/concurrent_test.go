//go:build interop && unix

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// repeatUntil calls f at least once, and again for as long as done is open.
func repeatUntil(done <-chan struct{}, f func()) {
	for {
		f()
		select {
		case <-done:
			return
		default:
		}
	}
}

func TestSixteenWritersBesideReaders(t *testing.T) {
	const writers, calls, streamed = 16, 60, 300
	path := tempLedger(t)
	link := filepath.Join(tempDir(t), "link.jsonl")
	must(t, os.Symlink(path, link))
	// An empty ledger, or a missing pin, is rightly COULD NOT LOOK.
	reported := logRows(t, path, numbered("first", 1)...)
	arcaeon(t, pinArgs(path)...).succeeded(t)

	var readers sync.WaitGroup
	written := make(chan struct{})
	for _, args := range [][]string{{"verify", path}, {"verify", path, "--witness", pinsOf(path)}, pinArgs(path), pinArgs(path)} {
		readers.Go(func() {
			runs := 0
			repeatUntil(written, func() {
				runs++
				if r := arcaeon(t, args...); r.code != 0 {
					t.Errorf("false alarm from %v: %v", args, r)
				}
			})
			t.Logf("%d runs of %s", runs, args[0])
		})
	}

	var writing sync.WaitGroup
	results := make([][]result, writers)
	for w := range writers {
		target, name := path, fmt.Sprint("writer ", w)
		if w == 0 {
			target = link
		}
		writing.Go(func() {
			if w%2 == 1 {
				results[w] = append(results[w], converse(command(t, binary, "log", target, "--stream"), numbered(name, streamed)))
				return
			}
			// These rows span pages, so a reader without the lock could see part of one.
			for _, row := range numbered(name, calls) {
				results[w] = append(results[w], arcaeon(t, "log", target, row, "--field", "pad="+strings.Repeat("x", 9000)))
			}
		})
	}
	writing.Wait()
	close(written)
	readers.Wait()

	for _, ofWriter := range results {
		for _, r := range ofWriter {
			reported = append(reported, strings.Fields(r.succeeded(t))...)
		}
	}
	const want = 1 + writers/2*(calls+streamed)
	if r := wantVerified(t, path, "--witness", pinsOf(path)); r.Rows != want || len(reported) != want {
		t.Errorf("%d rows were reported and the ledger has %d, want %d", len(reported), r.Rows, want)
	}
	wantEachOnce(t, path, reported)
}
