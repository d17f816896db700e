//go:build !linux

package hostside

import "os/exec"

// DieWithHost does nothing: only Linux can kill cmd if this process dies.
func DieWithHost(*exec.Cmd) {}
