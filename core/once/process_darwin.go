package once

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func whereWeRun() (boot, namespace string) {
	boot, _ = unix.Sysctl("kern.bootsessionuuid") // "" if it cannot be read
	return boot, ""
}

// inspect looks for a process. started is "" if its start time cannot be read.
func inspect(pid int) (started string, _ Liveness) {
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		started = fmt.Sprintf("%d.%06d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec)
	}
	return started, signalZero(pid)
}
