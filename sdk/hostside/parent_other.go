//go:build !linux

package hostside

import "os/exec"

// Only Linux can do this; elsewhere the lifeline is all there is.
func dieWithParent(*exec.Cmd) {}
