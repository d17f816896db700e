//go:build interop

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestReportInChromium runs the tests of plugins/report/web, which open pages
// from file:// in a real browser.
func TestReportInChromium(t *testing.T) {
	need(t, "node", "npm")
	runMake(t, checkout, "web")
	env := append(os.Environ(), "ARCAEON="+binary, "ARCAEON_HOME="+t.TempDir())
	add := command(t, binary, "plugin", "add", "report")
	add.Env = env
	run(add, "").succeeded(t)

	tests := exec.CommandContext(t.Context(), "npm", "test")
	tests.Dir, tests.Env = filepath.Join(checkout, "plugins", "report", "web"), env
	out, err := tests.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wantText(t, string(out), "an edit to the data inside the page")
}
