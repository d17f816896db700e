//go:build unix

package family

import (
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// A family is the server and all that it starts. A shell leads their process
// group, and does nothing but wait for a pipe from this process to close, and then
// kill them all. So they end even if it is killed outright.
type family struct {
	server   int
	watchdog *exec.Cmd // nil where there is no shell
	lifeline io.WriteCloser
	reaped   sync.Once
}

// Those that left the group are found, where there is a /proc, by the variable
// $1 that they inherited. The server may lead a group of its own, as "timeout" does.
const watchdogScript = `trap '' HUP INT TERM; read server; read _
for found in $(grep -lsF "$1" /proc/[0-9]*/environ); do found=${found#/proc/}; kill -s KILL "${found%/*}"; done
[ -z "$server" ] || kill -s KILL -- "-$server"; kill -s KILL 0`

func startFamily(cmd *exec.Cmd) (*family, error) {
	// The name is unique, so a family within a family keeps both marks.
	mark := "ARCAEON_PROXY_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Environ(), mark)
	f := &family{watchdog: exec.Command("/bin/sh", "-c", watchdogScript, "arcaeon-watchdog", mark)}
	f.watchdog.Env, f.watchdog.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setpgid: true}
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
		f.fireWatchdog()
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

func (f *family) kill() {
	f.reaped.Do(func() {
		f.fireWatchdog()
		f.signal(syscall.SIGKILL) // in case there was no watchdog
	})
}

// release has nothing to free that kill has not.
func (f *family) release() {}

// fireWatchdog sets the watchdog off, and waits for it.
func (f *family) fireWatchdog() {
	if _ = f.lifeline.Close(); f.watchdog != nil {
		_ = f.watchdog.Wait()
	}
}
