//go:build unix

package once

import (
	"errors"
	"os"
	"os/exec"
	"slices"

	"golang.org/x/sys/unix"
)

// signalZero asks whether a process exists, without touching it.
func signalZero(pid int) Liveness {
	switch err := unix.Kill(pid, 0); {
	case err == nil, errors.Is(err, unix.EPERM):
		return Alive
	case errors.Is(err, unix.ESRCH):
		return Dead
	}
	return Unknown
}

// startLocked starts cmd with a descriptor that holds a lock on marker.
func startLocked(cmd *exec.Cmd, marker *os.File) error {
	// Scripts use the low numbers as their own. A copy is not closed on exec.
	const lowest = 100
	if unix.Flock(int(marker.Fd()), unix.LOCK_EX) == nil { // otherwise the process id has to do
		if copied, err := unix.FcntlInt(marker.Fd(), unix.F_DUPFD, lowest); err == nil {
			defer unix.Close(copied) //nolint:errcheck // nothing was written through it
		}
	}
	err := cmd.Start()
	if errors.Is(err, unix.ENOEXEC) { // a script without "#!", which a shell would run too
		*cmd = exec.Cmd{
			Path: "/bin/sh", Args: slices.Concat([]string{"sh", "--", cmd.Path}, cmd.Args[1:]),
			Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,
		}
		err = cmd.Start()
	}
	return err
}

func markerLocked(path string) bool {
	marker, err := os.Open(path)
	if err != nil {
		return false
	}
	defer marker.Close()
	return errors.Is(unix.Flock(int(marker.Fd()), unix.LOCK_SH|unix.LOCK_NB), unix.EWOULDBLOCK)
}
