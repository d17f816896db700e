//go:build !unix

package once

import (
	"os"
	"os/exec"
)

// Here no lock is inherited, so a command is known by its process id alone.

func startLocked(cmd *exec.Cmd, _ *os.File) error { return cmd.Start() }

func markerLocked(string) bool { return false }
