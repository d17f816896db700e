//go:build unix || windows

// Package family runs a server on pipes, and ends it together with all that it
// starts, even if this process is killed outright.
package family

import (
	"errors"
	"os"
	"os/exec"
	"time"
)

// A Process is a server that has been started.
type Process struct {
	Stdin, Stdout *os.File

	family *family
	exited chan struct{}
}

// Start starts cmd with pipes as its standard input and output. The caller must
// call Release, and must not call cmd.Wait. The error does not repeat the
// command, which may hold a secret.
func Start(cmd *exec.Cmd) (*Process, error) {
	input, stdin, err1 := os.Pipe()
	stdout, output, err2 := os.Pipe()
	defer input.Close()
	defer output.Close()
	cmd.Stdin, cmd.Stdout = input, output
	p := &Process{Stdin: stdin, Stdout: stdout, exited: make(chan struct{})}
	err := errors.Join(err1, err2)
	if err == nil {
		p.family, err = startFamily(cmd)
	}
	if err != nil {
		_ = errors.Join(stdin.Close(), stdout.Close())
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // cmd.ProcessState tells the outcome
	}()
	return p, nil
}

// Exited is closed when the server itself has ended, and cmd.ProcessState is set.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop asks the family to end, and kills it if the server has not after wait.
func (p *Process) Stop(wait time.Duration) {
	p.family.terminate()
	select {
	case <-p.exited:
	case <-time.After(wait):
		p.family.kill()
		<-p.exited
	}
}

// Release kills whatever is left, and closes Stdout.
func (p *Process) Release() {
	p.family.kill()
	<-p.exited
	p.family.release()
	_ = p.Stdout.Close()
}
