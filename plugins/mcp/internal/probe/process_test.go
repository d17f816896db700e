//go:build unix

package probe

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// TestMain is also the server, when its last argument is "serve".
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "serve" {
		os.Exit(m.Run())
	}
	fmt.Println("a banner\n{\"level\": \"info\"}")
	_ = serverOf(
		fake{name: "a", reply: always(three)},
		fake{name: "b", reply: func(context.Context, arguments) any {
			return text(true, "saw "+os.Getenv("ARCAEON_KEY")+os.Getenv("GREETING"))
		}},
		fake{name: "c", reply: func(context.Context, arguments) any { os.Exit(1); return nil }},
		fake{name: "d", reply: always(three)},
	).Run(context.Background(), &mcp.StdioTransport{})
}

func TestARealProcess(t *testing.T) {
	t.Setenv("ARCAEON_KEY", "one")
	t.Setenv("GREETING", "hello")
	r := Run(t.Context(), Options{Command: []string{os.Args[0], "serve"}, MaxCalls: 40, Timeout: time.Minute})
	wantSummary(t, r, verdict.CouldNotLook, "4 tool(s) listed, 1 probed", "refused: saw hello\n", "c: a call failed", "d: the connection had ended")
}

func TestNotConnected(t *testing.T) {
	for want, command := range map[string][]string{
		"did not start: no such file":                       {"./absent"},
		`exit status 4, and last wrote: \x1b <redacted> no`: {"sh", "-c", `printf '\033 %s no\n' "$1" >&2; exit 4`, "--api-key", "hunter2hunter2"},
	} {
		r := Run(t.Context(), Options{Command: command, Timeout: time.Minute})
		wantSummary(t, r, verdict.CouldNotLook, want, "not connected")
	}
}

// The server and its child hold a FIFO open, which ends only when both are gone.
func TestAStubbornServerAndItsChildAreEnded(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "held"), 0o600); err != nil {
		t.Fatal(err)
	}
	held := make(chan string)
	go func() {
		text, _ := os.ReadFile(filepath.Join(dir, "held"))
		held <- string(text)
	}()
	script := `trap '' TERM; exec 3>held; sleep 300 & echo started >&3; wait`
	r := Run(t.Context(), Options{Command: []string{"sh", "-c", script}, Dir: dir, Timeout: 200 * time.Millisecond})
	wantSummary(t, r, verdict.CouldNotLook, "no answer within 200ms")
	select {
	case text := <-held:
		if text != "started\n" {
			t.Errorf("the server wrote %q", text)
		}
	case <-time.After(time.Minute):
		t.Error("a process outlived the probe")
	}
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	_, err := io.ReadAll(onlyMessages(strings.NewReader(strings.Repeat("x", maxMessage+1))))
	if err == nil || !strings.Contains(err.Error(), "over 64 MiB") {
		t.Errorf("got %v", err)
	}
}
