//go:build !windows

package sdk

import (
	"os"
	"syscall"
)

// become replaces this process, and returns only if it cannot.
func become(program string, args []string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
