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
	"syscall"
	"testing"
	"time"
)

func onceOf(t *testing.T, folder, subcommand string, more ...string) *exec.Cmd {
	return command(t, folder, "arcaeon", append([]string{"once", subcommand, "l.jsonl", "k"}, more...)...)
}

func TestOnceRunsOneOf32Racers(t *testing.T) {
	folder := t.TempDir()
	racers, said := make([]*exec.Cmd, 32), make([]strings.Builder, 32)
	for i := range racers {
		racers[i] = onceOf(t, folder, "run", "--retry", "--", "sh", "-c", "echo ran >> effects")
		racers[i].Stderr = &said[i]
		if err := racers[i].Start(); err != nil {
			t.Fatal(err)
		}
	}
	for i, racer := range racers {
		_ = racer.Wait()
		code := racer.ProcessState.ExitCode()
		if code != 0 && (code != 3 || !strings.Contains(said[i].String(), "being run now")) {
			t.Errorf("exit %d: %s", code, &said[i])
		}
	}
	effects, _ := os.ReadFile(filepath.Join(folder, "effects"))
	receipt, err := onceOf(t, folder, "receipt").Output()
	if string(effects) != "ran\n" || err != nil || !strings.Contains(string(receipt), `"executions": 1`) {
		t.Errorf("got the effects %q, %v and %s", effects, err, receipt)
	}
}

// startOnce runs script for the key, and returns once it has printed a line.
// The script's input stays open until it is closed, even if arcaeon ends.
func startOnce(t *testing.T, folder, script string) (*exec.Cmd, io.Closer) {
	t.Helper()
	holder := onceOf(t, folder, "run", "--", "sh", "-c", script)
	holder.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from any terminal
	stdin, input, err := os.Pipe()
	holder.Stdin = stdin
	output, piped := holder.StdoutPipe()
	if err := errors.Join(err, piped, holder.Start(), stdin.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = input.Close() })
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return holder, input
}

func TestOncePassesSignalsOn(t *testing.T) {
	for signal, name := range map[syscall.Signal]string{syscall.SIGTERM: "TERM", syscall.SIGUSR1: "USR1"} {
		holder, _ := startOnce(t, t.TempDir(), "trap 'exit 9' "+name+"; echo; read line")
		_ = holder.Process.Signal(signal)
		if _ = holder.Wait(); holder.ProcessState.ExitCode() != 9 {
			t.Errorf("%s: got %v", name, holder.ProcessState)
		}
	}
}

func TestOnceKeyIsHeldWhileItsCommandOutlivesTheHolder(t *testing.T) {
	const recorded = `until test -s l.jsonl.*.run; do sleep 0.01; done; `
	for name, script := range map[string]string{
		"the command":           recorded + "echo; read line",
		"a child that it left":  recorded + "exec 3<&0; (kill -9 $PPID $$; echo; read line <&3) & wait",
		"without its open lock": recorded + `exec bash -c 'exec 100>&-; echo; read line'`,
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			holder, input := startOnce(t, folder, script)
			_, _ = holder.Process.Kill(), holder.Wait()
			rebuild := command(t, folder, "arcaeon", "once", "rebuild-index", "l.jsonl", "--force")
			for _, freeing := range []*exec.Cmd{onceOf(t, folder, "reclaim"), rebuild} {
				if out, err := freeing.CombinedOutput(); err == nil || !strings.Contains(string(out), "HolderAlive") {
					t.Fatalf("%v: got %v and %s", freeing, err, out)
				}
			}
			_ = input.Close()
			for start := time.Now(); onceOf(t, folder, "reclaim").Run() != nil; time.Sleep(10 * time.Millisecond) {
				if time.Since(start) > time.Minute {
					t.Fatal("the key was never freed")
				}
			}
		})
	}
}
