package proxy

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A child is the server's process, together with all that it starts.
type child struct {
	cmd           *exec.Cmd
	family        *family
	stdin, stdout *os.File
	exited        chan struct{}
}

func startChild(command, env []string, stderr io.Writer) (*child, error) {
	input, stdin, err1 := os.Pipe()
	stdout, output, err2 := os.Pipe()
	defer input.Close()
	defer output.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, input, output, stderr, stopWait
	c := &child{cmd: cmd, stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	err := errors.Join(err1, err2)
	if err == nil {
		c.family, err = startFamily(cmd)
	}
	if err != nil {
		_ = errors.Join(stdin.Close(), stdout.Close())
		return nil, err
	}
	go func() {
		defer close(c.exited)
		_ = cmd.Wait() // code tells the outcome
	}()
	return c, nil
}

// cause strips what repeats the command, which may hold a secret.
func cause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// stop asks the family to end and, once the server has or after wait, kills it.
func (c *child) stop(wait time.Duration) {
	c.family.terminate()
	select {
	case <-c.exited:
	case <-time.After(wait):
		c.family.kill()
		<-c.exited
	}
}

// release kills whatever is left.
func (c *child) release() {
	c.family.kill()
	<-c.exited
	c.family.release()
	_ = c.stdout.Close()
}

// code returns the exit code, or minus the signal that ended the server.
func (c *child) code() int {
	if status, ok := c.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -int(status.Signal())
	}
	return c.cmd.ProcessState.ExitCode()
}
