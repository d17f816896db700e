package connect

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	quoting "github.com/arcaeon-go/arcaeon/core/quote"
)

// Program returns the absolute path by which to start this program. Its name on
// PATH is preferred, as that is often a link that outlives an upgrade.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath("arcaeon"); err == nil && filepath.IsAbs(found) {
		a, _ := os.Stat(self)
		if b, _ := os.Stat(found); os.SameFile(a, b) {
			return found, nil
		}
	}
	return self, nil
}

// isArcaeon reports whether a program is this one, or another copy of it.
func (s *Setup) isArcaeon(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\ `)+1:])
	return program == s.Program || strings.TrimSuffix(name, ".exe") == "arcaeon"
}

func (s *Setup) hookCommand() string {
	return quoting.ShellPath(s.Program) + " hook --ledger " + quoting.ShellPath(s.Ledger)
}

// isHook reports whether a shell command runs "arcaeon hook".
func (s *Setup) isHook(command string) bool {
	program, _, found := strings.Cut(command, " hook -")
	return found && (program == quoting.ShellPath(s.Program) || s.isArcaeon(strings.Trim(program, `'"`)))
}
