//go:build interop

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	varying  = regexp.MustCompile(`[0-9a-f]{32}`)
)

// A migrant has the files that MIGRATION.md's examples name, and a home for shims.
type migrant struct {
	page, home, files string
}

func newMigrant(t *testing.T) migrant {
	page, err := os.ReadFile(filepath.Join(checkout, "MIGRATION.md"))
	must(t, err)
	setUp, err := os.ReadFile(filepath.Join("testdata", "migration.sh"))
	must(t, err)
	m := migrant{page: string(page), home: filepath.Join(t.TempDir(), "a home"), files: t.TempDir()}
	m.shellIn(t, m.files, string(setUp)).succeeded(t)
	return m
}

func (m migrant) shellIn(t *testing.T, dir, line string) result {
	const unreachable = "http://127.0.0.1:1"
	cmd := command(t, "sh", "-ec", line)
	path := strings.Join([]string{filepath.Join(m.home, "bin"), filepath.Dir(binary), os.Getenv("PATH")}, string(filepath.ListSeparator))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+path, "ARCAEON_HOME="+m.home,
		"UNREACHABLE="+unreachable, "ARCAEON_WITNESS_URL="+unreachable, "ARCAEON_CITE_URL="+unreachable)
	return run(cmd, "")
}

// shell runs line on a new copy of the files.
func (m migrant) shell(t *testing.T, line string) result {
	dir := filepath.Join(filepath.Dir(m.home), "copy")
	must(t, os.RemoveAll(dir))
	must(t, os.CopyFS(dir, os.DirFS(m.files)))
	return m.shellIn(t, dir, line)
}

// table returns the cells of the table under a heading. An empty first cell repeats the one above.
func (m migrant) table(t *testing.T, heading string) (rows [][]string) {
	_, section, _ := strings.Cut(m.page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if !strings.HasPrefix(line, "|") {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), "|")
		cells = cells[1 : len(cells)-1]
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if cells[0] == "" {
			cells[0] = rows[len(rows)-1][0]
		}
		rows = append(rows, cells)
	}
	if len(rows) < 3 {
		t.Fatalf("no table under %q", heading)
	}
	return rows[2:]
}

func bare(cell string) string { return strings.Trim(cell, "`") }

func (m migrant) commands(t *testing.T) []string {
	return strings.Fields(m.shell(t, `[ ! -d "$ARCAEON_HOME/bin" ] || ls "$ARCAEON_HOME/bin"`).succeeded(t))
}

func TestMigrationCommands(t *testing.T) {
	m := newMigrant(t)
	var packages []string
	for _, row := range m.table(t, "The old packages") {
		name, old, now := bare(row[0]), bare(row[1]), bare(row[2])
		if !slices.Contains(packages, name) {
			packages = append(packages, name)
			m.shell(t, "arcaeon plugin add "+name).succeeded(t)
		}
		if name == "arcaeon-all" {
			wantText(t, m.shell(t, "arcaeon version").succeeded(t), "extras: mcp, sign, ts;")
			m.shell(t, now).succeeded(t)
			continue
		}
		if old == "None" {
			old = strings.Replace(now, "arcaeon ", "arcaeon arcaeon-", 1)
		}
		want, got := m.shell(t, now), m.shell(t, old)
		notice, rest, _ := strings.Cut(got.stderr, "\n")
		wantText(t, notice, `is now "`+strings.Join(strings.Fields(now)[:2], " "))
		if varying.ReplaceAllString(got.succeeded(t), "") != varying.ReplaceAllString(want.succeeded(t), "") || rest != want.stderr {
			t.Errorf("%s: %v\n%s: %v", old, got, now, want)
		}
	}
	if commands := m.commands(t); len(packages) != 13 || len(commands) != 9 {
		t.Errorf("the packages %v gave the commands %v", packages, commands)
	}

	m.shell(t, "arcaeon plugin remove arcaeon-adapter").succeeded(t)
	if commands := m.commands(t); len(commands) != 7 || slices.Contains(commands, "arcaeon-adapter") {
		t.Errorf("without arcaeon-adapter, the commands are %v", commands)
	}
	m.shell(t, "arcaeon plugin remove "+strings.Join(slices.Delete(packages, 1, 2), " ")).succeeded(t)
	if commands := m.commands(t); len(commands) > 0 {
		t.Errorf("left behind: %v", commands)
	}
}

func TestMigrationExitCodes(t *testing.T) {
	m := newMigrant(t)
	m.shell(t, "arcaeon plugin add mcp arcaeon-ledger arcaeon-audit arcaeon-receipt arcaeon-mcp-vet arcaeon-once").succeeded(t)
	oldCommands := map[string]string{
		"log": "arcaeon-ledger append", "verify": "arcaeon-ledger verify", "reconcile": "arcaeon-ledger reconcile",
		"audit": "arcaeon-audit", "receipt": "arcaeon-receipt", "vet": "mcp-vet", "once": "arcaeon-once",
	}
	for _, row := range m.table(t, "Exit codes that moved") {
		words := strings.SplitN(bare(row[2]), " ", 3)
		codes := map[string]string{bare(row[2]): row[4], fmt.Sprintf("arcaeon %s --legacy-exit %s", words[1], words[2]): row[3]}
		if old, ok := oldCommands[words[1]]; ok {
			codes[old+" "+words[2]] = row[3]
		}
		for line, want := range codes {
			if got := m.shell(t, line); fmt.Sprint(got.code) != want {
				t.Errorf("%s: want exit %s: %v", line, want, got)
			}
		}
	}
}

func TestMigrationImports(t *testing.T) {
	m := newMigrant(t)
	for _, row := range m.table(t, "Python imports") {
		for _, name := range codeSpan.FindAllStringSubmatch(row[1], -1) {
			runIn(t, checkout, "go", "list", "github.com/arcaeon-go/arcaeon/"+name[1])
		}
		for _, verb := range codeSpan.FindAllStringSubmatch(row[2], -1) {
			wantText(t, arcaeon(t, verb[1], "--help").succeeded(t), "usage: arcaeon "+verb[1])
		}
	}
}

func TestMigrationPrograms(t *testing.T) {
	m, tools := newMigrant(t), nodeFile(t, ".")
	for language, file := range map[string]string{"python": "record.py", "js": "record.mjs"} {
		_, source, _ := strings.Cut(m.page, "```"+language+"\n")
		source, _, _ = strings.Cut(source, "```")
		path, program := filepath.Join(tools, file), "python3"
		must(t, os.WriteFile(path, []byte(source), 0o600))
		if language == "js" {
			program = "node"
			runIn(t, tools, "sh", "-ec", "node_modules/.bin/oxlint --deny-warnings record.mjs; "+
				"node_modules/.bin/tsc --noEmit --strict --checkJs --allowJs --skipLibCheck --target es2022 --module nodenext record.mjs")
		}
		line := fmt.Sprintf("%s '%s'", program, path)
		written := m.shell(t, line+"; arcaeon verify agent.jsonl; cat agent.jsonl")
		chains := written.chains()
		if out := written.succeeded(t); len(chains) != 2 || !strings.Contains(out, `"query": "café"`) || !strings.HasSuffix(out, chains[1]+"\"}\n") {
			t.Errorf("%s: %v", language, written)
		}
		if refused := m.shell(t, "mkdir agent.jsonl; "+line); refused.code == 0 || refused.stdout != "" {
			t.Errorf("%s, on a ledger that cannot be written: %v", language, refused)
		}
	}
}
