//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Probes a and c hang with a child, which holds a pipe. Probe b ends at once, and
// leaves a server for later probes, which is not baseline's to kill.
func TestProbesEndWhenBaselineIsKilled(t *testing.T) {
	const script = `case $(cat) in
b) exec 3<>asked 4<>answered; head -n 1 <&3 >&4 2>/dev/null & ;;
*) (echo started; exec sleep 900) >held & wait ;;
esac`
	folder := t.TempDir()
	var probes strings.Builder
	for _, id := range []string{"a", "b", "c"} {
		probes.WriteString(`{"id": "` + id + `", "prompt": "` + id + `", "scoring": {"type": "exact_match", "answer": "x"}}` + "\n")
	}
	pipe := func(name string, flag int) *os.File {
		path := filepath.Join(folder, name)
		_ = syscall.Mkfifo(path, 0o600) // it may be there already
		file, err := os.OpenFile(path, flag, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	keptOpen, held, asked := pipe("held", os.O_RDWR), pipe("held", os.O_RDONLY), pipe("asked", os.O_RDWR)
	answerKeptOpen, answered := pipe("answered", os.O_RDWR), pipe("answered", os.O_RDONLY)
	run := command(t, folder, "arcaeon", "baseline", "register", "--probes", "p.jsonl", "--label", "l", "--jobs", "2", "--cmd", script)
	if err := errors.Join(os.WriteFile(filepath.Join(folder, "p.jsonl"), []byte(probes.String()), 0o600), run.Start()); err != nil {
		t.Fatal(err)
	}
	for started, n := bufio.NewScanner(held), 0; n < 2; n++ {
		if !started.Scan() {
			t.Fatal(started.Err())
		}
	}
	_, _, _, _ = keptOpen.Close(), answerKeptOpen.Close(), run.Process.Kill(), run.Wait()
	if _, err := io.ReadAll(held); err != nil { // which ends only when both children have
		t.Fatal(err)
	}
	_, _ = asked.WriteString("alive\n")
	if got, err := io.ReadAll(answered); string(got) != "alive\n" {
		t.Errorf("the server of the finished probe said %q, %v", got, err)
	}
}
