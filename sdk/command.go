package sdk

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// A Command is a program of its own name, which "arcaeon plugin add" puts in
// $ARCAEON_HOME/bin and "remove" takes away. It is the plugin's executable, and
// only stands for a command line of arcaeon.
type Command struct {
	Name string `json:"name"`
	// Args returns arcaeon's arguments, given the command's. arcaeon then takes
	// the command's place, with its streams, signals and exit code.
	Args func(args []string) []string `json:"-"`
}

// runIfCommand returns only if this program is none of commands.
func runIfCommand(commands []Command) {
	if len(commands) == 0 {
		return
	}
	self, _ := os.Executable()
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	origin := wire.ReadOrigin(filepath.Dir(self))
	if origin.Host == "" && slices.Equal(os.Args[1:], []string{"--manifest"}) {
		return // a build that is named after its command, and is being added
	}
	for _, command := range commands {
		if strings.TrimSuffix(strings.ToLower(filepath.Base(self)), ".exe") != command.Name {
			continue
		}
		host, err := findHost(origin)
		if err == nil && sameFile(host, self) {
			err = errors.New(host + " is this command")
		}
		if err == nil {
			err = become(host, command.Args(os.Args[1:]))
		}
		fmt.Fprintf(os.Stderr, "%s: COULD NOT LOOK: arcaeon did not start (%v); put it on PATH, or add this command's plugin again\n", command.Name, err)
		os.Exit(3)
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// findHost prefers the arcaeon that installed the command, and its plugins: an
// MCP client may start a command with neither PATH nor ARCAEON_HOME.
func findHost(origin wire.Origin) (string, error) {
	if origin.Home != "" && os.Getenv("ARCAEON_HOME") == "" {
		if err := os.Setenv("ARCAEON_HOME", origin.Home); err != nil {
			return "", err
		}
	}
	if host, err := exec.LookPath(origin.Host); err == nil {
		return host, nil
	}
	return exec.LookPath("arcaeon")
}
