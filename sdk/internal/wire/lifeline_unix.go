//go:build unix

package wire

import (
	"os"
	"os/exec"
	"syscall"
)

// GiveLifeline hands a plugin the pipe that the host holds open for as long as it
// lives. Standard input becomes a folder, so that reading it by mistake fails,
// where an empty file would pass for empty input. Call release once it has started.
func GiveLifeline(cmd *exec.Cmd, lifeline *os.File) (release func()) {
	cmd.ExtraFiles = []*os.File{lifeline}
	unreadable, err := os.Open("/")
	if err != nil {
		return func() {}
	}
	cmd.Stdin = unreadable
	return func() { _ = unreadable.Close() }
}

// TakeLifeline returns the plugin's end of the pipe.
func TakeLifeline() *os.File {
	syscall.CloseOnExec(3)
	return os.NewFile(3, "lifeline")
}
