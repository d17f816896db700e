package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// A command is a process to measure, and the result that it must have.
type command struct {
	args  []string
	stdin string // a path, if it reads one
	home  string // ARCAEON_HOME, if it matters
	code  int
	check func(stdout []byte) error
}

func (b *bench) arcaeon(check func([]byte) error, args ...string) command {
	return command{args: append([]string{b.binary}, args...), check: check}
}

// in returns c, set to use the plugins of home.
func (c command) in(home string) command {
	c.home = home
	return c
}

// time returns a sampler of the seconds from c's start to its end. Its streams
// are files, so that this process takes no processor from it.
func (b *bench) time(c command) sampler {
	return func() (float64, error) {
		cmd := exec.CommandContext(b.ctx, c.args[0], c.args[1:]...)
		if c.home != "" {
			cmd.Env = append(os.Environ(), "ARCAEON_HOME="+c.home)
		}
		if c.stdin != "" {
			stdin, err := os.Open(c.stdin)
			if err != nil {
				return 0, err
			}
			defer stdin.Close()
			cmd.Stdin = stdin
		}
		stdout, err := os.Create(b.temp("stdout"))
		if err != nil {
			return 0, err
		}
		defer discard(stdout)
		var stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = stdout, &stderr

		seconds, err := timed(cmd.Run)()
		if cmd.ProcessState == nil {
			return 0, err
		}
		printed, err := os.ReadFile(stdout.Name())
		if code := cmd.ProcessState.ExitCode(); code != c.code {
			err = fmt.Errorf("exit %d, want %d", code, c.code)
		} else if err == nil {
			err = c.check(printed)
		}
		if err != nil {
			return 0, fmt.Errorf("%.200s: %w\n%.500s%.500s", cmd, err, printed, &stderr)
		}
		return seconds, nil
	}
}

// discard removes a file before a later sync can be made to wait for its data.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// prints checks that the output matches each of patterns.
func prints(patterns ...string) func([]byte) error {
	return func(stdout []byte) (err error) {
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).Match(stdout) {
				err = errors.Join(err, fmt.Errorf("the output does not match %s", pattern))
			}
		}
		return err
	}
}

// member is a pattern for a key and its value in a JSON report.
func member(key string, value any) string { return fmt.Sprintf(`"%s": %#v[,\n]`, key, value) }

func printsLines(want int) func([]byte) error {
	return func(stdout []byte) error {
		if got := bytes.Count(stdout, []byte{'\n'}); got != want {
			return fmt.Errorf("%d lines of output, want %d", got, want)
		}
		return nil
	}
}

var printsChain = prints(`^[0-9a-f]{32}\n$`)
