package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// A child's peak memory, as the kernel reports it, is at least that of its
// parent, and making workloads leaves this process large. So a fresh copy of it
// launches the command, when given this as its first argument.
const launchArg = "launch-and-note-peak"

// peak returns a sampler of c's peak resident memory, in bytes.
func (b *bench) peak(c command) sampler {
	self, err := os.Executable()
	b.keep(err)
	note := b.temp("peak")
	c.args = append([]string{self, launchArg, note}, c.args...)
	return fromScratch(note, func() (float64, error) {
		if _, err := b.time(c)(); err != nil {
			return 0, err
		}
		text, err := os.ReadFile(note)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(string(text), 64)
	})
}

// launchIfAsked does not return in a process that was started as a launcher.
func launchIfAsked() {
	if len(os.Args) < 4 || os.Args[1] != launchArg {
		return
	}
	cmd := exec.Command(os.Args[3], os.Args[4:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if cmd.ProcessState != nil {
		err = os.WriteFile(os.Args[2], fmt.Append(nil, peakBytes(cmd.ProcessState)), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(125)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}
