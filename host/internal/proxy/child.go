package proxy

import (
	"errors"
	"io"
	"os/exec"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/family"
)

// A child is the server's process, together with all that it starts.
type child struct {
	*family.Process
	cmd *exec.Cmd
}

func startChild(command, env []string, stderr io.Writer) (*child, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = env, stderr, stopWait
	process, err := family.Start(cmd)
	if err == nil {
		// Fd makes a pipe blocking, as ours from the client are. With both kinds, the
		// runtime can leave its poller unwatched, and a large call then waits 10 ms.
		_, _ = process.Stdin.Fd(), process.Stdout.Fd()
	}
	return &child{process, cmd}, err
}

// cause strips what repeats the command, which may hold a secret.
func cause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// code returns the exit code, or minus the signal that ended the server.
func (c *child) code() int {
	if status, ok := c.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -int(status.Signal())
	}
	return c.cmd.ProcessState.ExitCode()
}
