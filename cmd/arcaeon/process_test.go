//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// These tests need what a transcript cannot give: a live process, a terminal, a shell.

func command(t *testing.T, folder, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "GORACE="+noRaceSleep, "TERM=xterm", "NO_COLOR=",
		"ARCAEON_HOME="+filepath.Join(folder, "home"),
		"ARCAEON_KEY=", "ARCAEON_WITNESS_KEY=", "COURTLISTENER_TOKEN=") // a developer's own must not be used
	return cmd
}

func logRow(t *testing.T, folder, row string) {
	t.Helper()
	if out, err := command(t, folder, "arcaeon", "log", "l.jsonl", row).CombinedOutput(); err != nil {
		t.Fatalf("log: %v\n%s", err, out)
	}
}

func exitCode(t *testing.T, err error) int {
	t.Helper()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return failed.ExitCode()
	} else if err != nil {
		t.Fatal(err)
	}
	return 0
}

func TestFollow(t *testing.T) {
	edit := func(old, with string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	for name, c := range map[string]struct {
		change    func(ledger string) string
		interrupt bool
		exit      int
	}{
		"untouched":          {edit("", ""), true, 0},
		"passed line edited": {edit("first", "FIRST"), true, 1},
		"cut":                {func(text string) string { return strings.SplitAfter(text, "\n")[0] }, false, 3},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			logRow(t, folder, `{"step": "first"}`)
			logRow(t, folder, `{"step": "second"}`)
			show := command(t, folder, "arcaeon", "show", "l.jsonl", "--follow", "--tail", "1", "--json")
			stdout, err := show.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := show.Start(); err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(stdout)
			expect := func(word string) {
				if !lines.Scan() || !strings.Contains(lines.Text(), word) {
					t.Fatalf("got %q, want the row with %q", lines.Text(), word)
				}
			}
			expect("second")
			logRow(t, folder, `{"step": "third"}`)
			expect("third")

			overwrite(t, filepath.Join(folder, "l.jsonl"), c.change)
			if c.interrupt {
				if err := show.Process.Signal(os.Interrupt); err != nil {
					t.Fatal(err)
				}
			}
			if got := exitCode(t, show.Wait()); got != c.exit {
				t.Errorf("exit %d, want %d", got, c.exit)
			}
		})
	}
}

// overwrite changes a file in place, so that it is never shorter than it ends up.
func overwrite(t *testing.T, path string, change func(string) string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	n, err := f.WriteString(change(string(text)))
	if err := errors.Join(err, f.Truncate(int64(n)), f.Close()); err != nil {
		t.Fatal(err)
	}
}

func onTerminal(t *testing.T, folder string, args ...string) (screen string, exit int) {
	cmd := command(t, folder, "arcaeon", args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 70, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // Linux ends it with EIO
	return string(out), exitCode(t, cmd.Wait())
}

func TestTerminal(t *testing.T) {
	folder := t.TempDir()
	if screen, exit := onTerminal(t, folder); exit != 0 || !strings.HasPrefix(screen, "usage: arcaeon VERB") {
		t.Errorf("with no verb: exit %d and\n%s", exit, screen)
	}

	logRow(t, folder, `{"text": "`+strings.Repeat("long ", 100)+`"}`)
	screen, exit := onTerminal(t, folder, "show", "l.jsonl")
	lines := strings.Split(screen, "\r\n")
	if row := lines[1]; exit != 0 || len([]rune(row)) != 70 || !strings.HasSuffix(row, "…") {
		t.Errorf("exit %d, and the row is not cut to 70 columns:\n%s", exit, screen)
	}
	if !strings.HasPrefix(lines[2], "\x1b[32mVERIFIED") {
		t.Errorf("the verdict is not green: %q", lines[2])
	}
}

func TestPipeAsLedger(t *testing.T) {
	folder := t.TempDir()
	logRow(t, folder, "{}")
	out, err := command(t, folder, "sh", "-c", "cat l.jsonl | arcaeon verify /dev/stdin").CombinedOutput()
	if err != nil || !strings.Contains(string(out), `"rows": 1`) {
		t.Errorf("%v\n%s", err, out)
	}
}
