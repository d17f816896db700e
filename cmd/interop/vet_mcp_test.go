//go:build interop

package interop

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inHome runs arcaeon in dir, with the plugins that officialClient gives it there.
func inHome(t *testing.T, dir string, args ...string) result {
	t.Helper()
	cmd := command(t, binary, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ARCAEON_HOME="+filepath.Join(dir, "home"))
	return run(cmd, "")
}

func TestVetServeWithTheOfficialClient(t *testing.T) {
	dir := tempDir(t)
	t.Setenv("MCP_VET_AUDIT_LEDGER", filepath.Join(dir, "audit.jsonl"))
	t.Setenv("MCP_VET_SCAN_ROOT", "")
	inHome(t, dir, "plugin", "add", "mcp").succeeded(t)
	inHome(t, dir, "plugin", "add", "vet-ts").succeeded(t)
	const flawed = "import os\r\n@mcp.tool()\r\ndef run(name):\r\n    os.system('ls ' + name)\r\n"
	for name, text := range map[string]string{
		"server.py": flawed, "--help": flawed, "verify": flawed,
		"clean.py":  "@mcp.tool()\ndef add(a, b):\n    return a + b\n",
		"hushed.py": strings.Replace(flawed, "+ name)", "+ name) # vet-ignore unsafe-exec: it is fine", 1),
		"broken.py": "def (:\n", "library.py": "x = 1\n",
		"server.ts": "import { execSync } from 'node:child_process';\nserver.tool('run', async ({ name }: Args) => execSync(`ls ${name}`));\n",
	} {
		write(t, filepath.Join(dir, name), text)
	}
	steps := [][3]string{
		{"grade", "server.py", `"verdict":"high-severity findings"`},
		{"scan", "server.py", `{"check":"unsafe-exec","severity":"high","file":"server.py","line":4,`},
		{"scan", "server.ts", `{"check":"unsafe-exec","severity":"high","file":"server.ts","line":2,`},
		{"scan", "--help", `"file":"--help","line":4,`},
		{"scan", "verify", `"file":"verify","line":4,`},
		{"scan", "clean.py", `"structuredContent":{"result":[]}`},
		{"scan", "hushed.py", `"severity":"info","file":"hushed.py","line":4,"detail":"a comment in the file suppresses this high finding`},
		{"scan", "broken.py", `"detail":"COULD NOT LOOK: `},
		{"scan", "library.py", `"detail":"COULD NOT LOOK: `},
		{"grade", "library.py", `"verdict":"COULD NOT LOOK"`},
		{"scan", "../server.py", `outside the scan root`},
		{"audit_verify", "audit.jsonl", `"ok":true`},
		{"audit_verify", "absent.jsonl", `"ok":null`},
	}
	for prefix, verb := range map[string][]string{"mcp_vet_": {binary, "vet", "serve"}, "vet_": {binary, "mcp"}} {
		var calls []string
		for _, step := range steps {
			calls = append(calls, toolCall(prefix+step[0], `{"path": "`+step[1]+`"}`))
		}
		_, results := officialClient(t, dir, 1, calls, verb...)
		for i, step := range steps {
			if !strings.Contains(results[i], step[2]) {
				t.Errorf("%s gave %.500s", calls[i], results[i])
			}
		}
		var graded struct{ StructuredContent json.RawMessage }
		must(t, json.Unmarshal([]byte(results[0]), &graded))
		write(t, filepath.Join(dir, "grade.json"), string(graded.StructuredContent))
		inHome(t, dir, "vet", "verify", "grade.json", "server.py").succeeded(t)
	}
	if got := wantVerified(t, filepath.Join(dir, "audit.jsonl")); got.Rows != 2*(len(steps)-2) {
		t.Errorf("the audit ledger has %d rows", got.Rows)
	}
}

func TestProbeOfOfficialServers(t *testing.T) {
	dir := tempDir(t)
	inHome(t, dir, "plugin", "add", "mcp").succeeded(t)
	const servers = "node_modules/@modelcontextprotocol/"
	for _, c := range []struct {
		args  []string
		code  int
		highs int
		want  string
	}{
		{[]string{"--", "node", nodeFile(t, "out/notes.js")}, 1, 1, `@ forgetful — declared parameter does not bind: "author"`},
		{[]string{"--max-calls", "3", "--", "node", nodeFile(t, "out/notes.js")}, 3, 0, "3 of at most 3 calls"},
		{[]string{"--", "node", nodeFile(t, servers+"server-everything/dist/index.js")}, 0, 0, "[medium]"},
		{[]string{"--", "node", nodeFile(t, servers+"server-filesystem/dist/index.js"), dir}, 3, 0, "write_file: it does not declare readOnlyHint"},
		{[]string{"--", "node", "absent.js", "--legacy-exit"}, 3, 0, "Cannot find module"},
		{[]string{"--legacy-exit", "--", "node", "absent.js"}, 2, 0, "not connected"},
		{[]string{"--legacy-exit", "--max-calls", "0", "--", "node", nodeFile(t, "out/notes.js")}, 3, 0, "raise --max-calls"},
	} {
		got := inHome(t, dir, append([]string{"vet", "probe"}, c.args...)...)
		if got.code != c.code || strings.Count(got.stdout, "[high]") != c.highs || !strings.Contains(got.stdout, c.want) {
			t.Errorf("%q gave %+v", c.args, got)
		}
	}
}
