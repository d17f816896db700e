//go:build interop

package interop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// patience turns a hang into a failure. No test should come near it.
const patience = 3 * time.Minute

// command prepares a program that does not outlive the test.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = patience
	return cmd
}

// need fails the test unless programs are installed.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf(`%v; "make interop" installs what the tests need`, err)
		}
	}
}

// A result is what a program left when it ended.
type result struct {
	code           int // -1 if it was killed, or never started
	stdout, stderr string
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\nstdout: %.2000s\nstderr: %.2000s", r.code, r.stdout, r.stderr)
}

// succeeded returns stdout, and stops the test unless the exit code is 0.
func (r result) succeeded(t *testing.T) string {
	t.Helper()
	if r.code != 0 {
		t.Fatalf("want exit 0, got %v", r)
	}
	return r.stdout
}

var chainLine = regexp.MustCompile(`(?m)^[0-9a-f]{32}$`)

// chains returns the chains that were reported. A failure may print other lines.
func (r result) chains() []string { return chainLine.FindAllString(r.stdout, -1) }

// run runs cmd to its end. Any goroutine may call it.
func run(cmd *exec.Cmd, stdin string) result {
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{code: -1, stderr: err.Error()}
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// converse runs cmd, and sends each of messages only when a line has come back
// for the one before. It stops sending if cmd stops answering.
func converse(cmd *exec.Cmd, messages []string) result {
	var stdout, stderr strings.Builder
	cmd.Stderr = &stderr
	in, err := cmd.StdinPipe()
	var out io.Reader
	if err == nil {
		out, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return result{code: -1, stderr: err.Error()}
	}
	answers := bufio.NewReader(io.TeeReader(out, &stdout))
	for _, message := range messages {
		if _, err := fmt.Fprintln(in, message); err != nil {
			break
		}
		if _, err := answers.ReadString('\n'); err != nil {
			break
		}
	}
	// Whatever goes wrong here shows in the exit code.
	_ = in.Close()
	_, _ = io.Copy(io.Discard, answers)
	_ = cmd.Wait()
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func arcaeon(t *testing.T, args ...string) result {
	t.Helper()
	return run(command(t, binary, args...), "")
}

// python prepares one of the scripts in testdata.
func python(t *testing.T, script string, args ...string) *exec.Cmd {
	t.Helper()
	need(t, "python3")
	return command(t, "python3", append([]string{"-I", "testdata/" + script}, args...)...)
}
