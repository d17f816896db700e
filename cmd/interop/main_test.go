//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binary is the path of the program under test, built as it is for release.
var binary string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "arcaeon-interop-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	binary = filepath.Join(dir, "arcaeon")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "../arcaeon")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building arcaeon: %w\n%s", err, out)
	}
	m.Run()
	return nil
}
