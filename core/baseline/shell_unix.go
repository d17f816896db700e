//go:build unix

package baseline

import (
	"os"
	"os/exec"
	"syscall"
)

// startShell starts line in a process group of its own. Package family would add
// a shell and a search of all processes to each probe, and would end a model
// server that the command leaves running for the next one.
func startShell(line string, env []string, stderr *os.File) (*shell, error) {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = env, stderr, &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	lifeline := watchdog()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	forget := watch(lifeline, cmd.Process.Pid)
	return &shell{
		stdin: stdin, stdout: stdout,
		kill: func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); _ = cmd.Process.Kill() },
		wait: func() *os.ProcessState {
			defer forget()
			_ = cmd.Wait() // the state tells the outcome
			return cmd.ProcessState
		},
	}, nil
}
