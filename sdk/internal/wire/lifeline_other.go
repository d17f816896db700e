//go:build !unix

package wire

import (
	"os"
	"os/exec"
)

// GiveLifeline hands a plugin the pipe that the host holds open for as long as it
// lives. Only the standard streams can be passed on here.
func GiveLifeline(cmd *exec.Cmd, lifeline *os.File) (release func()) {
	cmd.Stdin = lifeline
	return func() {}
}

// TakeLifeline returns the plugin's end of the pipe. Reading os.Stdin then fails.
func TakeLifeline() *os.File {
	lifeline := os.Stdin
	os.Stdin = nil
	return lifeline
}
