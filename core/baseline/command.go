package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcaeon-go/arcaeon/core/redact"
)

const (
	// MaxAnswer is the most bytes that a command may print for one probe.
	MaxAnswer = 4 << 20
	// DefaultTimeout is how long a command has for one probe.
	DefaultTimeout = 120 * time.Second
)

// A Command is a [Runner] that starts a shell command for each probe, gives it the
// prompt on stdin, and takes its stdout for the answer. A time-out, too much
// output, or the end of the context or of this process, kills its whole process
// group. Credentials are redacted from its description and its errors.
type Command struct {
	Line    string
	Timeout time.Duration // 0 means [DefaultTimeout]
	Env     []string      // nil means this process's
}

// A shell is a started command.
type shell struct {
	stdin  io.WriteCloser
	stdout io.ReadCloser
	kill   func()
	wait   func() *os.ProcessState
}

// Describe implements [Runner].
func (c Command) Describe() RunnerInfo {
	return RunnerInfo{Type: "cmd", Cmd: redact.Word(c.Line), Timeout: Float(cmp.Or(c.Timeout, DefaultTimeout).Seconds())}
}

// Answer implements [Runner].
func (c Command) Answer(ctx context.Context, p Probe) (string, error) {
	timeout := cmp.Or(c.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	stderr, theirs, err := os.Pipe()
	if err != nil {
		return "", fmt.Errorf("the command could not be started: %w", err)
	}
	defer stderr.Close()
	sh, err := startShell(c.Line, c.Env, theirs)
	if _ = theirs.Close(); err != nil {
		return "", fmt.Errorf("the command could not be started: %w", err)
	}
	// The pipes are closed too, since a process that left the group may hold them.
	end := sync.OnceFunc(func() {
		sh.kill()
		_ = errors.Join(sh.stdout.Close(), stderr.Close())
	})
	disarm := context.AfterFunc(ctx, end)

	var complaint tail
	var streams sync.WaitGroup
	streams.Go(func() { _, _ = complaint.ReadFrom(stderr) })
	go func() { // wait ends this, if the command does not read its prompt
		_, _ = io.WriteString(sh.stdin, p.Prompt)
		_ = sh.stdin.Close()
	}()
	output, err := io.ReadAll(io.LimitReader(sh.stdout, MaxAnswer+1))
	if len(output) > MaxAnswer {
		end()
	}
	streams.Wait()
	state := sh.wait()

	switch cut := !disarm(); {
	case cut:
		end() // which returns only when the group has been killed
		return "", fmt.Errorf("the command timed out after %v", timeout)
	case len(output) > MaxAnswer:
		return "", fmt.Errorf("the command printed more than %d MiB", MaxAnswer>>20)
	case err != nil:
		return "", fmt.Errorf("the command's output could not be read: %w", err)
	case state == nil || !state.Success():
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("the command failed (%v): %s", state, c.excerpt(complaint)), ": "))
	}
	return decode(output), nil
}

// decode gives one U+FFFD for each ill-formed sequence, and LF for each line end.
func decode(output []byte) string {
	text, _ := unicode.UTF8.NewDecoder().Bytes(output) // it replaces, and never fails
	return unixLines(string(text))
}
