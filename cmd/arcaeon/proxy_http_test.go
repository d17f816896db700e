//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func httpProxy(t *testing.T, folder, upstream string, args ...string) *exec.Cmd {
	return command(t, folder, "arcaeon", append([]string{"proxy", "--ledger", "l.jsonl", "--http-forward", upstream}, args...)...)
}

func TestHTTPEndsInMidCall(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal   syscall.Signal
		finishes bool // the server answers once the proxy has stopped listening
		last     string
	}{
		"term": {syscall.SIGTERM, false, `"reason": "session_ended:interrupt"`},
		"int":  {syscall.SIGINT, true, `"status": "ok"`},
		"hup":  {syscall.SIGHUP, true, `"status": "ok"`},
		"kill": {syscall.SIGKILL, false, `"evt": "tool_call_begin"`},
	} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); c.signal == syscall.SIGHUP && signal.Ignored(c.signal) {
				t.Skip("the signal is ignored here, as under nohup")
			}
			finish := make(chan struct{})
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				w.(http.Flusher).Flush()
				select {
				case <-finish:
					_, _ = io.WriteString(w, toyReply("1", 9))
				case <-r.Context().Done():
				}
			}))
			t.Cleanup(server.Close)
			folder := t.TempDir()
			proxy := httpProxy(t, folder, server.URL)
			address := startListening(t, proxy)
			idle := idleConnection(t, address)
			response, err := http.Post("http://"+address, "application/json", strings.NewReader(toyCall("1", "echo", 9)))
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()

			_ = proxy.Process.Signal(c.signal)
			if _, _ = io.Copy(io.Discard, idle); c.finishes {
				close(finish)
			}
			got, err := io.ReadAll(response.Body)
			if c.finishes && string(got) != toyReply("1", 9) || c.finishes != (err == nil) {
				t.Errorf("the client got %q, %v", got, err)
			}
			exit, text := exitCode(t, proxy.Wait()), verifiedText(t, folder, "l.jsonl")
			if !strings.Contains(text, c.last) || c.signal != syscall.SIGKILL && (exit != 0 || !strings.Contains(text, `"reason": "interrupt"`)) {
				t.Errorf("exit %d, and want %s in\n%s", exit, c.last, text)
			}
		})
	}
}

func startListening(t *testing.T, proxy *exec.Cmd) (address string) {
	stderr, err := proxy.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), "http-forward listening on http://")
	if !found {
		t.Fatalf("stderr has %q", line)
	}
	return address
}

// idleConnection returns one that the proxy closes as it starts to shut down.
func idleConnection(t *testing.T, address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = io.WriteString(conn, "TRACE / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestHTTPCannotListen(t *testing.T) {
	t.Parallel()
	taken := httptest.NewServer(nil)
	defer taken.Close()
	folder := t.TempDir()
	exit := exitCode(t, httpProxy(t, folder, taken.URL, "--listen", taken.Listener.Addr().String()).Run())
	if text := verifiedText(t, folder, "l.jsonl"); exit != 1 || !strings.Contains(text, `"reason": "listen_failed", "exit_code": 1`) {
		t.Errorf("exit %d, and\n%s", exit, text)
	}
}

func TestHTTPBadUsage(t *testing.T) {
	t.Parallel()
	const good = "http://127.0.0.1:1"
	for _, args := range [][]string{
		{"ftp://me:hunter2@localhost"}, {"http://me:hunter2@localhost:x"}, {"http://localhost:70000"}, {"http:///mcp"},
		{good, "--listen", "8808"}, {good, "--listen", ":http"}, {good, "--upstream-timeout", "0"},
		{good, "--grace", "1"}, {good, "--", "cat"}, {good, "--tape", "l.jsonl"},
	} {
		folder := t.TempDir()
		out, err := httpProxy(t, folder, args[0], args[1:]...).CombinedOutput()
		if _, missing := os.Stat(filepath.Join(folder, "l.jsonl")); exitCode(t, err) != 2 || missing == nil || strings.Contains(string(out), "hunter2") {
			t.Errorf("%q: %v, ledger %v, and\n%s", args, err, missing, out)
		}
	}
	if err := stdioProxy(t, t.TempDir(), "--listen", ":0", "cat").Run(); exitCode(t, err) != 2 {
		t.Errorf("--listen with a command: %v", err)
	}
}
