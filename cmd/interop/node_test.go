//go:build interop

package interop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// nodeProject installs, type-checks and lints testdata/node, outside the checkout.
var nodeProject = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(filepath.Dir(binary), "node")
	script := `mkdir "$0" && cp -R package.json package-lock.json tsconfig.json src "$0" && cd "$0" &&
		npm ci --ignore-scripts --no-audit --no-fund && npm run build`
	cmd := exec.Command("sh", "-c", script, dir)
	cmd.Dir = filepath.Join("testdata", "node")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return dir, nil
})

// nodeFile returns the path of a file of the built project.
func nodeFile(t *testing.T, name string) string {
	t.Helper()
	need(t, "node", "npm")
	dir, err := nodeProject()
	must(t, err)
	return filepath.Join(dir, name)
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"name": %q, "arguments": %s}`, name, arguments)
}

// officialClient makes calls on a URL or command, and returns the list of tools
// and each result as JSON.
func officialClient(t *testing.T, dir string, width int, calls []string, target ...string) (tools string, results []string) {
	t.Helper()
	cmd := command(t, "node", append([]string{nodeFile(t, "out/client.js"), fmt.Sprint(width)}, target...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ARCAEON_HOME="+filepath.Join(dir, "home"))
	lines := strings.Split(strings.TrimSpace(run(cmd, strings.Join(calls, "\n")).succeeded(t)), "\n")
	if len(lines) != 1+len(calls) {
		t.Fatalf("%d results of %d calls", len(lines)-1, len(calls))
	}
	return lines[0], lines[1:]
}
