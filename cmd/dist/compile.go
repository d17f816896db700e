package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// A target is a system to build for.
type target struct{ os, arch string }

var native = target{runtime.GOOS, runtime.GOARCH}

func parseTarget(text string) (target, error) {
	system, arch, _ := strings.Cut(text, "/")
	if system == "" || arch == "" {
		return target{}, fmt.Errorf("the target %q is not OS/ARCH, such as linux/amd64", text)
	}
	return target{system, arch}, nil
}

func (t target) String() string { return t.os + "/" + t.arch }

// program returns the file name that a program has on t.
func (t target) program(name string) string {
	if t.os == "windows" {
		return name + ".exe"
	}
	return name
}

// compile builds the main package pkg into the file out. Nothing of the checkout's
// path or history goes in. gRPC's tracing would link text/template, which keeps the
// linker from dropping 3 MB of unused methods.
func compile(pkg, out string, t target, cgo bool) error {
	link := "-ldflags=-s -w"
	// Aligning functions to cache lines keeps the speed of verify from moving by a
	// tenth with every unrelated change. Elsewhere it would take the host past 25 MB.
	if t.os == "linux" {
		link += " -funcalign=64"
	}
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags=grpcnotrace", link, "-o", out, pkg)
	cmd.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0")
	if cgo {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("building %s for %v: %w", pkg, t, err)
	}
	return nil
}

// haveCCompiler reports whether the compiler that cgo would use is installed.
func haveCCompiler() bool {
	cc, err := output("go", "env", "CC")
	words := strings.Fields(cc)
	if err != nil || len(words) == 0 {
		return false
	}
	_, err = exec.LookPath(words[0])
	return err == nil
}

// output runs a program and returns what it printed, trimmed.
func output(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}
