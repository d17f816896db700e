package hostside

import (
	"os/exec"
	"syscall"
)

// DieWithHost has the system kill cmd if this process dies. It covers a plugin
// that hangs before it watches its lifeline.
func DieWithHost(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
