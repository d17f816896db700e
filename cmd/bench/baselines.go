package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Names of the baselines that several cases have.
const (
	openssl      = "openssl dgst -sha256"
	emptyProgram = "empty Go program"
)

//go:embed baseline.py
var pythonScript string

func (b *bench) openssl(paths ...string) sampler {
	return b.time(command{args: append([]string{"openssl", "dgst", "-sha256"}, paths...), check: printsLines(len(paths))})
}

// python returns a command of baseline.py.
func (b *bench) python(check func([]byte) error, args ...string) command {
	// python3 may be a version manager's wrapper, whose time is not CPython's.
	path := b.output(exec.Command("python3", "-c", "import sys; print(sys.executable)"))
	return command{args: append([]string{strings.TrimSpace(path), "-I", "-c", pythonScript}, args...), check: check}
}

// emptyProgram times a Go program that does nothing, built as arcaeon is.
func (b *bench) emptyProgram() sampler {
	source, program := b.temp("empty.go"), b.temp("empty.exe")
	b.keep(os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o600))
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	b.output(build)
	return b.time(command{args: []string{program}, check: printsLines(0)})
}

// output runs a command of setting up.
func (b *bench) output(cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.keep(fmt.Errorf("%v: %w\n%s", cmd, err, &stderr))
	}
	return string(out)
}
