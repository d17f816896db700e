//go:build interop

package interop

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// checkout is the root of the repository.
const checkout = "../.."

// binary is the path of the program under test, from "make build". Its catalogue
// is beside it. ARCAEON_HOME is an empty folder that all tests share, so one that
// adds a plugin must set its own.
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

	bin, home := filepath.Join(dir, "bin"), filepath.Join(dir, "home")
	// The options of a make that runs the tests must not reach those that they run.
	if err := errors.Join(os.Mkdir(home, 0o700), os.Setenv("ARCAEON_HOME", home), os.Unsetenv("MAKEFLAGS")); err != nil {
		return err
	}
	for _, secret := range []string{"ARCAEON_KEY", "ARCAEON_WITNESS_KEY", "COURTLISTENER_TOKEN"} {
		if err := os.Unsetenv(secret); err != nil { // a developer's own must not be used
			return err
		}
	}
	binary = filepath.Join(bin, "arcaeon")
	if out, err := exec.Command("make", "-C", checkout, "build", "BIN="+bin).CombinedOutput(); err != nil {
		return fmt.Errorf("building arcaeon: %w\n%s", err, out)
	}
	m.Run()
	return nil
}
