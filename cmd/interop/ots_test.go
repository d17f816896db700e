//go:build interop

package interop

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/ots/otstest"
)

// The OpenTimestamps client's "info" is offline. Its other verbs are not.
func TestTheOpenTimestampsClientReadsOurProofs(t *testing.T) {
	need(t, "node", "npm")
	client := t.TempDir()
	must(t, os.CopyFS(client, os.DirFS("testdata/ots")))
	install := command(t, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = client
	run(install, "").succeeded(t)
	shows := func(proof []byte, wants ...string) {
		t.Helper()
		path := filepath.Join(client, "proof.ots")
		must(t, os.WriteFile(path, proof, 0o600))
		info := run(command(t, "node", filepath.Join(client, "node_modules/opentimestamps/ots-cli.js"), "info", path), "").succeeded(t)
		for _, want := range wants {
			if !strings.Contains(info, want) {
				t.Errorf("%q is not in:\n%s", want, info)
			}
		}
	}

	first, second := otstest.NewCalendar(), otstest.NewCalendar()
	defer first.Close()
	defer second.Close()
	calendars, content := []string{first.URL, second.URL}, []byte("a digest\n")
	proof, err := ots.Stamp(t.Context(), content, calendars)
	must(t, err)
	pending := []string{fmt.Sprintf("File sha256 hash: %x", sha256.Sum256(content)), "PendingAttestation('" + first.URL, "PendingAttestation('" + second.URL}
	shows(proof, pending...)

	header := first.Mine()
	upgraded, err := ots.Upgrade(t.Context(), proof, calendars)
	must(t, err)
	// The client works out the Merkle root itself, and prints it backwards.
	root := ""
	for _, b := range header[36:68] {
		root = fmt.Sprintf("%02x%s", b, root)
	}
	shows(upgraded.Proof, append(pending, fmt.Sprintf("BitcoinBlockHeaderAttestation(%d)", otstest.Height), root)...)
}
