package verb

import (
	"os"
	"slices"
	"strings"
)

// secrets are the variables that hold our keys.
var secrets = []string{"ARCAEON_KEY", "ARCAEON_WITNESS_KEY", "MCP_VET_RECEIPT_KEY"}

// Environ returns the environment for a child process: ours, without our keys
// unless they are wanted.
func Environ(wanted ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name) // Windows ignores case
		return slices.Contains(secrets, name) && !slices.Contains(wanted, name)
	})
}
