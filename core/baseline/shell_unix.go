//go:build unix

package baseline

import (
	"os"
	"os/exec"
	"syscall"
)

// startShell starts line in a process group of its own. Package family would add
// a watchdog and a search of all processes to each probe, and would end a model
// server that the command leaves running for the next one.
func startShell(line string, env []string, stderr *os.File) (*shell, error) {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = env, stderr, &syscall.SysProcAttr{Setpgid: true}
	sh := &shell{
		kill: func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); _ = cmd.Process.Kill() },
		wait: func() *os.ProcessState {
			_ = cmd.Wait() // the state tells the outcome
			return cmd.ProcessState
		},
	}
	var err error
	if sh.stdin, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if sh.stdout, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	return sh, cmd.Start()
}
