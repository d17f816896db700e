package family

import "syscall"

// dieWithParent ends the server itself even where there is no shell for a watchdog.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
