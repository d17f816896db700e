package once

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
)

// A Command is an effect that is another program.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals, if set, is called just before the program starts. What arrives on
	// its channel is sent on to the program.
	Signals func() <-chan os.Signal
}

// A StartError reports a program that did not start, so that its effect did not happen.
type StartError struct {
	Err error
	// Claimed is false if the key is untouched. Otherwise it was released.
	Claimed bool
}

func (e *StartError) Error() string { return "the command could not be started: " + e.Err.Error() }
func (e *StartError) Unwrap() error { return e.Err }

// Run runs command unless key forbids it, and records the key as executed if it
// exits 0. Any other end leaves the key in doubt, and is no error.
//
// state is nil if the program did not run: the error is then a [*StartError], or
// one of [Guard.Claim]. With both, it succeeded but that could not be recorded.
func (g Guard) Run(key string, command Command) (state *os.ProcessState, err error) {
	if len(command.Args) == 0 {
		return nil, &StartError{Err: errors.New("none was given")}
	}
	g.link = new(connection)
	defer g.link.close()
	claim, err := g.approach(key)
	if err != nil {
		return nil, err
	}
	// With every step on one thread, a tracer can count them and stop at each.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	path, err := exec.LookPath(command.Args[0])
	if err != nil {
		return nil, &StartError{Err: err}
	}
	if err := claim.take(); err != nil {
		return nil, err
	}
	var signals <-chan os.Signal
	if command.Signals != nil {
		signals = command.Signals()
	}
	cmd := &exec.Cmd{Path: path, Args: command.Args, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr}
	if err := g.startMarked(key, cmd); err != nil {
		if failed := claim.Release(); failed != nil {
			return nil, fmt.Errorf("the command could not be started (%w), and the key stays held: %w", err, failed)
		}
		return nil, &StartError{Err: err, Claimed: true}
	}
	if err := wait(cmd, signals); cmd.ProcessState == nil {
		return nil, fmt.Errorf("the command was started, but its end is unknown: %w", err)
	}
	if cmd.ProcessState.Success() {
		_, err = claim.Complete(Outcome{})
	}
	return cmd.ProcessState, err
}

func wait(cmd *exec.Cmd, signals <-chan os.Signal) error {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			_ = cmd.Process.Signal(s) // it may have just ended
		case err := <-ended:
			return err
		}
	}
}
