//go:build interop

package interop

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const flawedServer = `import os
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("files")
API_TOKEN = "q8Zr2LmX0vB7nK4sT1wY9cF3"

@mcp.tool()
def run(command: str):
    os.system("ls " + command)

@mcp.tool()
def read(path: str):
    # vet-ignore path-traversal: it is meant to read any file
    return open(path).read()  # vet-ignore ssrf
`

func TestSARIFFitsItsSchema(t *testing.T) {
	need(t, "node", "npm")
	validator := t.TempDir()
	must(t, os.CopyFS(validator, os.DirFS("testdata/sarif")))
	build := command(t, "sh", "-c", "npm ci --ignore-scripts --no-audit --no-fund --legacy-peer-deps && npm run build")
	build.Dir = validator
	run(build, "").succeeded(t)
	script := filepath.Join(validator, "out", "validate.cjs")
	validate := func(log string) result { return run(command(t, "node", script), log) }

	work := t.TempDir()
	for name, text := range map[string]string{
		"my: server/é 100%#?.py": flawedServer, "my: server/broken.py": "x = 1\ndef (:\n", "my: server/a.ts": "let a\n", "empty/notes.txt": "",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(work, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(work, name), []byte(text), 0o600))
	}
	for target, exit := range map[string]int{"my: server": 1, filepath.Join(work, "my: server"): 1, "my: server/é 100%#?.py": 1, "empty": 3} {
		scan := command(t, binary, "vet", target, "--format", "sarif")
		scan.Dir = work
		r := run(scan, "")
		if r.code != exit {
			t.Fatalf("%s: want exit %d, got %v", target, exit, r)
		}
		validate(r.stdout).succeeded(t)
		if validate(strings.Replace(r.stdout, `"level": "error"`, `"level": "high"`, 1)).code != 1 {
			t.Error("the validator accepts an unknown level")
		}
		if exit == 1 {
			requireURIsLead(t, work, r.stdout)
			for _, key := range []string{`"codeFlows"`, `"inSource"`} {
				if !strings.Contains(r.stdout, key) {
					t.Errorf("%s: the log has no %s", target, key)
				}
			}
		}
	}
}

// requireURIsLead requires that each URI of a log leads from a folder to a file.
func requireURIsLead(t *testing.T, folder, log string) {
	t.Helper()
	for _, rest := range strings.Split(log, `"uri": `)[1:] {
		var uri string
		must(t, json.NewDecoder(strings.NewReader(rest)).Decode(&uri))
		to, err := (&url.URL{Scheme: "file", Path: folder + "/"}).Parse(uri)
		must(t, err)
		_, err = os.Stat(to.Path)
		must(t, err)
	}
}
