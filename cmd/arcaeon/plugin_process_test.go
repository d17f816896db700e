//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// withProbe returns a folder whose home has the probe plugin.
func withProbe(t *testing.T) string {
	t.Parallel()
	folder := t.TempDir()
	if out, err := command(t, folder, "sh", "-c", `arcaeon plugin add "$(command -v arcaeon-probe)"`).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return folder
}

func startPiped(t *testing.T, cmd *exec.Cmd) (io.WriteCloser, *bufio.Reader) {
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return stdin, bufio.NewReader(stdout)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func awaitDeath(t *testing.T, pid string) {
	t.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(pid))
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "the plugin has ended", func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(n) + "/stat") // nothing may reap an orphan in a container
		return syscall.Kill(n, 0) != nil || bytes.Contains(stat, []byte(") Z "))
	})
}

func TestPluginStreamsBytes(t *testing.T) {
	cat := command(t, withProbe(t), "arcaeon", "probe", "cat")
	stdin, stdout := startPiped(t, cat)

	// A few bytes come back without waiting for more.
	_, _ = stdin.Write([]byte{0, 0xff})
	if got, err := stdout.ReadBytes(0xff); err != nil || len(got) != 2 {
		t.Fatalf("got %q, %v", got, err)
	}
	data := make([]byte, 20<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	go func() { _, _ = stdin.Write(data); _ = stdin.Close() }()
	got, _ := io.ReadAll(stdout)
	if exit := exitCode(t, cat.Wait()); exit != 0 || !bytes.Equal(got, data) {
		t.Errorf("exit %d; %d bytes in and %d out, or they differ", exit, len(data), len(got))
	}
}

func TestPluginInAShell(t *testing.T) {
	folder := withProbe(t)
	for script, want := range map[string]string{
		`echo kept | { arcaeon probe outcome DONE; cat; }`:                  "kept\n",
		`arcaeon probe echo "$(printf 'a\377')" 2>/dev/null`:                `["a\xff"] [] false` + "\n",
		`{ arcaeon probe yes; echo $? >code; } | head -n 1; cat code`:       "y\n141\n",
		`echo x | arcaeon probe read /dev/stdin 2>/dev/null; echo $?`:       "3\n",
		`arcaeon probe orphan 2>/dev/null; echo $?`:                         "0\n",
		`mkdir t; TMPDIR=t arcaeon probe yes | head -n 1; rmdir t; echo $?`: "y\n0\n",
	} {
		if out, err := command(t, folder, "sh", "-c", script).CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("%s: got %q, %v; want %q", script, out, err, want)
		}
	}
}

func TestPluginEndsWithItsHost(t *testing.T) {
	folder := withProbe(t)
	for name, c := range map[string]struct {
		signal    syscall.Signal
		args      []string
		lastWords string
	}{
		"interrupted":    {syscall.SIGINT, nil, "cleaned up\n"},
		"terminated":     {syscall.SIGTERM, nil, "cleaned up\n"},
		"with its group": {syscall.SIGHUP, nil, "cleaned up\n"},
		"deaf":           {syscall.SIGINT, []string{"--loud"}, ""},
		"killed":         {syscall.SIGKILL, []string{"--loud"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if signal.Ignored(c.signal) {
				t.Skip("the signal is ignored here, as in a background job")
			}
			host := command(t, folder, "arcaeon", append([]string{"probe", "wait"}, c.args...)...)
			host.Env = append(host.Env, "TMPDIR="+folder)
			_, stdout := startPiped(t, host)
			pid, _ := stdout.ReadString('\n')
			if _ = host.Process.Signal(c.signal); name == "with its group" {
				n, _ := strconv.Atoi(strings.TrimSpace(pid))
				_ = syscall.Kill(n, c.signal)
			}
			rest, _ := io.ReadAll(stdout)
			_ = host.Wait()
			if status := host.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != c.signal || string(rest) != c.lastWords {
				t.Errorf("%v, after %q", host.ProcessState, rest)
			}
			awaitDeath(t, pid)
		})
	}
}

func TestHungPluginEndsWithItsHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere a plugin has to reach Serve to notice")
	}
	folder := withProbe(t)
	host := command(t, folder, "arcaeon", "probe", "echo")
	host.Env = append(host.Env, "PROBE_FAULT=hang", "TMPDIR="+folder)
	startPiped(t, host)
	var pid []byte
	eventually(t, "the plugin has started", func() bool { pid, _ = os.ReadFile(filepath.Join(folder, "pid")); return len(pid) > 0 })
	_ = host.Process.Kill()
	_ = host.Wait()
	awaitDeath(t, string(pid))
}

// The lifeline is what macOS and Windows depend on, so it is tried without the
// signal that Linux adds.
func TestPluginEndsWhenItsLifelineCloses(t *testing.T) {
	folder := t.TempDir()
	plugin := command(t, folder, "arcaeon-probe")
	plugin.Env = append(plugin.Env, "ARCAEON_PLUGIN=started by the host", "TMPDIR="+folder)
	watched, lifeline, _ := os.Pipe()
	defer watched.Close()
	plugin.ExtraFiles = []*os.File{watched}
	_, stdout := startPiped(t, plugin)
	if handshake, _ := stdout.ReadString('\n'); !strings.Contains(handshake, "|grpc|") {
		t.Fatalf("got %q", handshake)
	}
	_ = lifeline.Close()
	if exit := exitCode(t, plugin.Wait()); exit != 3 {
		t.Errorf("exit %d", exit)
	}
}
