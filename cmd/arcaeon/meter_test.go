//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMeterGrantsExactlyTheCapTo32Racers(t *testing.T) {
	folder := t.TempDir()
	added, err := command(t, folder, "arcaeon", "meter", "keys", "add", "--cap", "13").Output()
	secret := regexp.MustCompile(`am_[\w-]{32}`).FindString(string(added))
	if err != nil || secret == "" {
		t.Fatalf("got %s and %v", added, err)
	}
	// All wait at one gate, and then race to create the database too.
	racers, said, gates := make([]*exec.Cmd, 32), make([]strings.Builder, 32), make([]func() error, 32)
	for i := range racers {
		racers[i] = command(t, folder, "arcaeon", "meter", "check", "--ledger", "l.jsonl")
		racers[i].Stdout, racers[i].Stderr = &said[i], &said[i]
		stdin, _ := racers[i].StdinPipe()
		if err := racers[i].Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = stdin.Write([]byte(secret + "\n"))
		gates[i] = stdin.Close
	}
	for _, open := range gates {
		_ = open()
	}
	exits, all := map[int]int{}, ""
	for i, racer := range racers {
		exits[exitCode(t, racer.Wait())]++
		all += said[i].String()
	}
	if exits[0] != 13 || exits[1] != 19 {
		t.Errorf("got the exits %v:\n%s", exits, all)
	}
	out, err := command(t, folder, "sh", "-c", `arcaeon meter export && grep -c meter.grant l.jsonl && arcaeon verify l.jsonl`).Output()
	if err != nil || !strings.Contains(string(out), `"used": 13,`) || !strings.Contains(string(out), "]\n13\n") {
		t.Errorf("got %v and %s", err, out)
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, path := range paths {
		if text, _ := os.ReadFile(path); strings.Contains(string(text)+all, secret[3:]) {
			t.Errorf("the secret is in %s, or in the output", path)
		}
	}
}
