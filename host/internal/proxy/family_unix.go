//go:build unix

package proxy

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// A family is the server's process group. Its leader is a shell that does
// nothing but wait for a pipe from the proxy to close, and then kills the group.
// That is what ends the server if the proxy is killed outright.
type family struct {
	server   int
	watchdog *exec.Cmd // nil where there is no shell
	lifeline io.WriteCloser
}

// The server may have made a group of its own, as "timeout" does.
const watchdogScript = `trap '' HUP INT TERM; read server; read _; [ -z "$server" ] || kill -s KILL -- "-$server"; kill -s KILL 0`

func startFamily(cmd *exec.Cmd) (*family, error) {
	f := &family{watchdog: exec.Command("/bin/sh", "-c", watchdogScript, "arcaeon-watchdog")}
	f.watchdog.Env, f.watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)

	var err error
	if f.lifeline, err = f.watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	if f.watchdog.Start() == nil {
		cmd.SysProcAttr.Pgid = f.watchdog.Process.Pid
	} else {
		f.watchdog = nil
	}
	if err := cmd.Start(); err != nil {
		f.release()
		return nil, err
	}
	f.server = cmd.Process.Pid
	fmt.Fprintln(f.lifeline, f.server)
	return f, nil
}

func (f *family) signal(s syscall.Signal) {
	_ = syscall.Kill(-f.server, s)
	if f.watchdog != nil {
		_ = syscall.Kill(-f.watchdog.Process.Pid, s)
	}
}

func (f *family) terminate() { f.signal(syscall.SIGTERM) }
func (f *family) kill()      { f.signal(syscall.SIGKILL) }

func (f *family) release() {
	_ = f.lifeline.Close()
	if f.watchdog != nil {
		_ = f.watchdog.Wait()
	}
}
