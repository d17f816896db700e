package baseline

import (
	"cmp"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/family"
)

// startShell starts line under cmd.exe, in a job object.
func startShell(line string, env []string, stderr *os.File) (*shell, error) {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	// With /s, cmd.exe drops the outer quotes and reads the rest as it was typed.
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = env, stderr, &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	p, err := family.Start(cmd)
	if err != nil {
		return nil, err
	}
	release := sync.OnceFunc(p.Release)
	return &shell{stdin: p.Stdin, stdout: p.Stdout, kill: release, wait: func() *os.ProcessState {
		<-p.Exited()
		release()
		return cmd.ProcessState
	}}, nil
}
