//go:build unix

package baseline

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCommand(t *testing.T) {
	long := strings.Repeat("é", 1<<20)
	for _, c := range []struct{ line, prompt, want, failure string }{
		{line: "cat", prompt: " a\r\nb\rc ", want: " a\nb\nc "},
		{line: "cat", prompt: long, want: long},
		{line: `printf 'a\342\202\377b'; echo noise >&2`, prompt: long, want: "a\ufffd\ufffdb"},
		{line: "yes", failure: "more than 4 MiB"},
		{line: "yes | head -c 500000 >&2; echo 'Authorization: Bearer abc' >&2; exit 3", failure: "y\nAuthorization: <redacted>"},
		{line: `A_TOKEN=sesame99 sh -c 'echo "bad $A_TOKEN." >&2; exit 1'`, failure: "bad <redacted>."},
	} {
		got, err := Command{Line: c.line}.Answer(t.Context(), Probe{Prompt: c.prompt})
		if got != c.want || (err != nil) != (c.failure != "") || err != nil && (!strings.Contains(err.Error(), c.failure) || len(err.Error()) > 2100) {
			t.Errorf("%s: got %.40q, %v", c.line, got, err)
		}
	}
}

func TestTimeoutEndsTheGroup(t *testing.T) {
	path := filepath.Join(t.TempDir(), "held")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	failed := make(chan error, 1)
	go func() {
		_, err := Command{Line: `sleep 900 >"$HELD" & wait`, Timeout: time.Second, Env: append(os.Environ(), "HELD="+path)}.Answer(t.Context(), Probe{})
		failed <- err
	}()
	held, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if _, err := io.ReadAll(held); err != nil { // which ends only when the grandchild has
		t.Fatal(err)
	}
	if err := <-failed; err == nil || !strings.Contains(err.Error(), "timed out after 1s") {
		t.Errorf("got %v", err)
	}
}
