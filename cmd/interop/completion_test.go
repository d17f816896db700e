//go:build interop && unix

package interop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShellsComplete(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish"} {
		for line, want := range map[string]string{
			"arcaeon veri":                "verify",
			"arcaeon verify a.jsonl --wi": "--witness",
			"arcaeon completion fi":       "fish",
		} {
			t.Run(shell+"/"+want, func(t *testing.T) {
				need(t, shell)
				cmd := command(t, shell, "testdata/complete."+shell, line)
				cmd.Env = []string{"HOME=" + t.TempDir(), "TERM=xterm", "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
				if r := run(cmd, ""); r.code != 0 || strings.TrimSpace(r.stdout) != want {
					t.Errorf("%q: want %q, got %v", line, want, r)
				}
			})
		}
	}
}
