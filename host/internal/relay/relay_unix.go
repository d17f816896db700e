//go:build unix

package relay

import (
	"os"

	"golang.org/x/sys/unix"
)

var relayed = []os.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2}

// fromKeyboard reports whether a terminal will have sent sig to the command too.
// Many programs take a second Ctrl-C as an order to skip their clean-up.
func fromKeyboard(sig os.Signal) bool {
	if sig != unix.SIGINT && sig != unix.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	ours, _ := unix.Getpgid(0) // it cannot fail for the caller
	return err == nil && foreground == ours
}
