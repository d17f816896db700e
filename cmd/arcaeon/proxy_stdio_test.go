//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func stdioProxy(t *testing.T, folder string, args ...string) *exec.Cmd {
	return command(t, folder, "arcaeon", append([]string{"proxy", "--ledger", "l.jsonl"}, args...)...)
}

// verifiedText returns a ledger that must verify.
func verifiedText(t *testing.T, folder, name string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	text, err := os.ReadFile(path)
	if r := ledger.VerifyFile(path, ledger.Options{}); err != nil || r.Verdict != verdict.Verified {
		t.Fatalf("%s is %v: %v, %v", name, r.Verdict, r.FirstBreak, err)
	}
	return string(text)
}

func TestStdioRepliesOfEveryKind(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	var requests, want strings.Builder
	var digests []string
	for id, c := range []struct {
		tool string
		size int
	}{{"echo", 65 << 10}, {"echo", 2 << 20}, {"echo", 20 << 20}, {"drip", 90}, {"noisy", 3}} {
		requests.WriteString(toyCall(fmt.Sprint(id), c.tool, c.size))
		want.WriteString(toyReply(fmt.Sprint(id), c.size))
		digests = append(digests, fmt.Sprintf(`%x", "status": "ok"`, sha256.Sum256([]byte(toyResult(c.size)))))
	}
	proxy := stdioProxy(t, folder, "--grace", "120", "toy-server")
	var stderr bytes.Buffer
	// The last request lacks its LF, and still counts.
	proxy.Stdin, proxy.Stderr = strings.NewReader(strings.TrimSuffix(requests.String(), "\n")), &stderr
	got, err := proxy.Output()
	if err != nil || string(got) != want.String() || stderr.Len() != 256<<10 {
		t.Fatalf("%v; %d bytes of %d, and %d on stderr", err, len(got), want.Len(), stderr.Len())
	}
	text := verifiedText(t, folder, "l.jsonl")
	for i, digest := range digests {
		if !strings.Contains(text, digest) {
			t.Errorf("call %d has no row with its result's digest", i)
		}
	}
}

func TestStdioBytesPassUnchanged(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	sent := "\xff\x00junk\r\n\n \n" + strings.Repeat("oversize ", 100_000) + "\n{\"a\" : 1.0}\nno end"
	proxy := stdioProxy(t, folder, "--max-frame", "1000", "cat")
	proxy.Stdin = strings.NewReader(sent)
	if got, err := proxy.Output(); err != nil || string(got) != sent {
		t.Fatalf("%v; %d bytes of %d", err, len(got), len(sent))
	}
	if text := verifiedText(t, folder, "l.jsonl"); strings.Count(text, `"direction": "client_to_server"`) != 3 {
		t.Errorf("want three unread frames in:\n%s", text)
	}
}

func TestStdioEndsInMidCall(t *testing.T) {
	t.Parallel()
	// The launcher's child ignores the end of its input, and SIGTERM too.
	launcher := []string{"--grace", "0.2", "--tape", "t.jsonl", "sh", "-c", `trap "" TERM; exec 3<&0; (toy-server <&3; :) & wait`}
	for name, c := range map[string]struct {
		signal syscall.Signal
		reason string
	}{"term": {syscall.SIGTERM, "interrupt"}, "hup": {syscall.SIGHUP, "interrupt"}, "kill": {syscall.SIGKILL, ""}, "close": {0, "child_exit"}} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); c.signal == syscall.SIGHUP && signal.Ignored(c.signal) {
				t.Skip("the signal is ignored here, as under nohup")
			}
			folder := t.TempDir()
			proxy := stdioProxy(t, folder, launcher...)
			stdin, stdout := startPiped(t, proxy)
			_, _ = io.WriteString(stdin, toyCall("1", "hang", 0))
			pid, _ := stdout.ReadString('\n')
			if c.signal == 0 {
				_ = stdin.Close()
			} else {
				_ = proxy.Process.Signal(c.signal)
			}
			if exitCode(t, proxy.Wait()) == 0 {
				t.Error("exit 0 for a server that was killed")
			}
			awaitDeath(t, pid)

			text := verifiedText(t, folder, "l.jsonl")
			if !strings.Contains(text, `"evt": "tool_call_begin"`) {
				t.Errorf("the call is not on the record:\n%s", text)
			}
			if c.reason != "" && (!strings.Contains(text, `"reason": "session_ended:`+c.reason) || !strings.Contains(text, `"evt": "session_end"`) ||
				!strings.Contains(verifiedText(t, folder, "t.jsonl"), `"unanswered"`)) {
				t.Errorf("the session was not closed with %s:\n%s", c.reason, text)
			}
		})
	}
}

func TestStdioDaemonEndsToo(t *testing.T) {
	if t.Parallel(); runtime.GOOS != "linux" {
		t.Skip("it is found through /proc")
	}
	for _, stop := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		proxy := stdioProxy(t, t.TempDir(), "sh", "-c", `setsid sh -c 'echo $$; exec sleep 300' & wait`)
		_, stdout := startPiped(t, proxy)
		pid, _ := stdout.ReadString('\n')
		_ = proxy.Process.Signal(stop)
		_ = proxy.Wait()
		awaitDeath(t, pid)
	}
}

func TestStdioClientStopsReading(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	proxy := stdioProxy(t, folder, "toy-server")
	stdin, _ := proxy.StdinPipe()
	stdout, _ := proxy.StdoutPipe()
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	_ = stdout.Close()
	_, _ = io.WriteString(stdin, toyCall("1", "echo", 1<<20))
	exit := exitCode(t, proxy.Wait())
	if text := verifiedText(t, folder, "l.jsonl"); exit != 0 || !strings.Contains(text, `"status": "ok"`) || !strings.Contains(text, `"relay_errors": 1`) {
		t.Errorf("exit %d, and:\n%s", exit, text)
	}
}

func TestTwoProxiesAndAHookShareALedger(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	var wg sync.WaitGroup
	for range 2 {
		proxy := stdioProxy(t, folder, "toy-server")
		stdin, stdout := startPiped(t, proxy)
		wg.Go(func() {
			for id := range 100 {
				_, _ = io.WriteString(stdin, toyCall(fmt.Sprint(id), "echo", 3))
				_, _ = stdout.ReadString('\n')
			}
			_ = stdin.Close()
			_ = proxy.Wait()
		})
	}
	for range 10 {
		hook := command(t, folder, "arcaeon", "hook", "--ledger", filepath.Join(folder, "l.jsonl"))
		hook.Stdin = strings.NewReader(`{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {}}`)
		if out, err := hook.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
	wg.Wait()
	text := verifiedText(t, folder, "l.jsonl")
	if begun, answered := strings.Count(text, `"tool_call_begin"`), strings.Count(text, `"status": "ok"`); begun != 210 || answered != 200 {
		t.Errorf("%d calls begun and %d answered", begun, answered)
	}
}

func TestStdioLedgerIsRenamed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	proxy := stdioProxy(t, folder, "toy-server")
	stdin, stdout := startPiped(t, proxy)
	for _, tool := range []string{"before", "after"} {
		_, _ = io.WriteString(stdin, toyCall("1", tool, 3))
		if _, _ = stdout.ReadString('\n'); tool == "before" {
			_ = os.Rename(filepath.Join(folder, "l.jsonl"), filepath.Join(folder, "old.jsonl"))
		}
	}
	_ = stdin.Close()
	_ = proxy.Wait()
	old, current := verifiedText(t, folder, "old.jsonl"), verifiedText(t, folder, "l.jsonl")
	if strings.Contains(old, `"after"`) || strings.Count(current, `"after"`) != 2 || strings.Count(old+current, `"before"`) != 2 {
		t.Errorf("old:\n%s\ncurrent:\n%s", old, current)
	}
}

// A limit on the size of files stands in for a full disk.
func TestStdioFullDiskRefusesCalls(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	proxy := command(t, folder, "sh", "-c", "ulimit -f 16; exec arcaeon proxy --ledger l.jsonl toy-server")
	stdin, stdout := startPiped(t, proxy)
	ran, refused := 0, 0
	for id := range 50 {
		call := toyCall(fmt.Sprint(id), "echo", 3)
		_, _ = io.WriteString(stdin, call)
		answer, _ := stdout.ReadString('\n')
		if last, _ := os.ReadFile(filepath.Join(folder, "ran")); string(last)+"\n" == call {
			ran++
		} else if strings.Contains(answer, fmt.Sprintf(`"id":%d,"error":{"code":-32603`, id)) {
			refused++
		}
	}
	_ = stdin.Close()
	_ = proxy.Wait()
	if begun := strings.Count(verifiedText(t, folder, "l.jsonl"), `"tool_call_begin"`); ran == 0 || refused == 0 || ran+refused != 50 || begun != ran {
		t.Errorf("%d ran, %d were refused, and %d are on the record", ran, refused, begun)
	}
}
