package hostside

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers a plugin that hangs before it watches its lifeline.
func dieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
