package connect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A fixture is a home folder with one config in it.
type fixture struct {
	Setup
	t    testing.TB
	file string
}

func newFixture(t testing.TB, client, file, content string) *fixture {
	c, _ := Find(client)
	home := t.TempDir()
	f := &fixture{t: t, file: filepath.Join(home, file)}
	f.Setup = Setup{Client: c, Root: home, Program: "/bin/arcaeon", Ledger: "/l.jsonl", State: filepath.Join(home, "state")}
	f.check(os.MkdirAll(filepath.Dir(f.file), 0o700))
	f.write(content)
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(content string) { f.check(os.WriteFile(f.file, []byte(content), 0o600)) }

func (f *fixture) read() string {
	data, err := os.ReadFile(f.file)
	f.check(err)
	return string(data)
}

// apply connects or undoes, and returns the config.
func (f *fixture) apply(undo bool) string {
	f.t.Helper()
	f.Undo = undo
	changes, err := f.Plan()
	f.check(err)
	f.check(Apply(changes))
	return f.read()
}

func (f *fixture) roundTrip() (connected string) {
	f.t.Helper()
	original := f.read()
	connected = f.apply(false)
	if again := f.apply(false); again != connected {
		f.t.Errorf("a second run changed\n%s\nto\n%s", connected, again)
	}
	if undone := f.apply(true); undone != original {
		f.t.Errorf("%q came back as %q from\n%s", original, undone, connected)
	}
	return connected
}

const (
	geminiFile = ".gemini/settings.json"
	codexFile  = ".codex/config.toml"
)

var layouts = []struct {
	client, file, content string
	wrapped               int
}{
	{"gemini", geminiFile, "", 0},
	{"gemini", geminiFile, "{ }", 0},
	{"gemini", geminiFile, "{ /* none */ }", 0},
	{"gemini", geminiFile, "{ // none\n}\n", 0},
	{"gemini", geminiFile, `{"n":1.50e0,"hooks":{},"mcpServers":{"a":{"command":"x","args":[ ]},"b":{"command":"\u0078"}}}`, 2},
	{"gemini", geminiFile, "{\n\t\"hooks\": {\n\t\t\"AfterTool\": [],\n\t\t\"BeforeTool\": [{\"hooks\": []}, // mine\n],\n\t}, // end\n}\n", 0},
	{"gemini", geminiFile, "{\n \"mcpServers\": {\"a\": {\n  \"command\": \"x\", // why\n  \"args\": [ // first\n   \"${HOME}\"]}} }", 1},
	{"gemini", geminiFile, `{"mcpServers":{"a":{"command":"old"},"a":{"command":"x","args":[/* c */]},"r":{"httpUrl":"u"},"odd":{"command":"x","args":[1]}}}`, 1},
	{"gemini", geminiFile, `{"mcpServers":{"a":{"command":"/bin/arcaeon","args":["proxy","--ledger","/l.jsonl","--server","a","--","x"]},"b":{"command":"npx -y b"}}}`, 1},
	{"gemini", geminiFile, `{"hooks":{"BeforeTool":[{"hooks":[{"command":"/bin/arcaeon hook --ledger /l.jsonl"}]}]}}`, 0},
	{"gemini", geminiFile, "{\"a\": 1 // c\r}", 0},
	{"cursor", ".cursor/hooks.json", "{}\n", 0},
	{"cursor", ".cursor/hooks.json", `{"hooks": {"stop": [{"command": "x"}]}}`, 0},
	{"cursor", ".cursor/hooks.json", `{"version": 1, "hooks": {"preToolUse": [{"command": "x"}]}}`, 0},
	{"claude", ".claude.json", `{"mcpServers":{"a":{"type":"stdio","command":"x"}},"projects":{"/a.b":{"mcpServers":{"a":{"command":"y"},"r":{"type":"sse"}}}}}`, 2},
	{"codex", codexFile, "# top\n[mcp_servers.a]\ncommand = 'C:\\x' # why\n\n[mcp_servers.a.env]\nK = \"v\"\n[mcp_servers.\"b.c\"]\ncommand=\"y\"", 2},
	{"codex", codexFile, "[mcp_servers.a]\nargs = [ # c\n  \"-y\", # d\n]\ncommand = \"\"\"x\"\"\"\n[mcp_servers.r]\nurl = \"u\"\n", 1},
	{"codex", codexFile, "[mcp_servers]\na.command = \"x\"\nb = { command = \"y\", args = [] }\n[[other]]\nk = 1\n[[other]]\nk = [1, {a = 2}]\n", 2},
	{"codex", codexFile, "[mcp_servers.a]  \n\tcommand = \"x\"  \n", 1},
	{"codex", codexFile, "note = '''\n[mcp_servers.a]\ncommand = \"x\"\n'''\n", 0},
}

func TestUndoGivesTheOriginalBytes(t *testing.T) {
	for _, l := range layouts {
		for _, content := range []string{l.content, bom + strings.ReplaceAll(l.content, "\n", "\r\n")} {
			f := newFixture(t, l.client, l.file, content)
			connected := f.roundTrip()
			if got := strings.Count(connected, `"proxy"`); got != l.wrapped {
				t.Errorf("%d servers are wrapped, want %d:\n%s", got, l.wrapped, connected)
			}
			if l.file == f.Client.hooks && strings.Count(connected, f.hookCommand()) != len(f.Client.events) {
				t.Errorf("want one hook for each event:\n%s", connected)
			}
			if strings.Contains(content, "\r\n") && strings.Count(connected, "\n") != strings.Count(connected, "\r\n") {
				t.Errorf("line ends are mixed in %q", connected)
			}
		}
	}
}

func FuzzUndo(f *testing.F) {
	for i, l := range layouts {
		f.Add(uint(i), l.content)
	}
	f.Fuzz(func(t *testing.T, i uint, content string) {
		l := layouts[i%uint(len(layouts))]
		fixture := newFixture(t, l.client, l.file, content)
		if _, err := fixture.Plan(); err == nil {
			fixture.roundTrip()
		}
	})
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	f := newFixture(t, "gemini", geminiFile, `{"mcpServers": {"a": {"command": "x"}}}`)
	edited := strings.Join(strings.Fields(f.apply(false)), " ")
	for _, edit := range [][2]string{
		{`"x"]`, `"x", "--new"]`},
		{`"--server"`, `"--raw", "--server"`},
		{`"AfterTool": [`, `"Mine": [], "AfterTool": [`},
		{`/l.jsonl" }`, `/l.jsonl --raw" }, {"command": "mine"}`},
	} {
		edited = strings.Replace(edited, edit[0], edit[1], 1)
	}
	f.write(edited)
	got := strings.Join(strings.Fields(f.apply(true)), "")
	const want = `{"mcpServers":{"a":{"command":"x","args":["--new"]}},"hooks":{"BeforeTool":[{"matcher":"","hooks":[{"command":"mine"}]}],"Mine":[]}}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestUndoLeavesWhatTheUserMadeTheirOwn(t *testing.T) {
	f := newFixture(t, "gemini", geminiFile, `{"mcpServers": {"a": {"command": "x"}, "--": {"command": "y"}}}`)
	edited := strings.Join(strings.Fields(f.apply(false)), " ")
	edited = strings.Replace(edited, `/l.jsonl", "--server", "a"`, `/mine.jsonl", "--server", "a"`, 1)
	f.write(strings.Replace(edited, `/l.jsonl" }`, `/l.jsonl --raw && my-linter" }`, 1))
	got := f.apply(true)
	for _, kept := range []string{"mine.jsonl", "my-linter", `"--": {"command": "y"}`} {
		if !strings.Contains(got, kept) {
			t.Errorf("%s is not in %s", kept, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][4]string{
		{"gemini", geminiFile, "{\n\"key\": hunter2}", "line 2 is not JSON"},
		{"gemini", geminiFile, "[]", "must start a JSON object"},
		{"gemini", geminiFile, "\xff\xfe{\x00}\x00", "UTF-16"},
		{"gemini", geminiFile, `{"hooks": {"AfterTool": {}}}`, "hooks.AfterTool must be of the form []"},
		{"claude", ".claude.json", "{} // c", "line 1 is not JSON"},
		{"codex", codexFile, "\nkey = hunter2", "line 2 is not valid TOML"},
		{"codex", codexFile, "[[mcp_servers]]\ncommand = 'x'", "must be a table"},
		{"codex", codexFile, "mcp_servers.a = {command = 'x'}", "add args = []"},
	} {
		_, err := newFixture(t, c[0], c[1], c[2]).Plan()
		if err == nil || !strings.Contains(err.Error(), c[3]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want %q", c[2], err, c[3])
		}
	}
}

func TestBackupsAreNeverReplaced(t *testing.T) {
	f := newFixture(t, "gemini", geminiFile, "{ }")
	want := []string{"{ }", f.roundTrip()}
	names, _ := filepath.Glob(filepath.Join(f.State, "*"))
	var got []string
	for _, f.file = range names {
		got = append(got, f.read())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the state folder holds %q, want %q", got, want)
	}
}

func TestAnEditMeanwhileIsKept(t *testing.T) {
	f := newFixture(t, "gemini", geminiFile, "{}")
	changes, err := f.Plan()
	f.check(err)
	f.write(`{"new": 1}`)
	if err := Apply(changes); err == nil || f.read() != `{"new": 1}` {
		t.Errorf("got %v and %s", err, f.read())
	}
	if left, _ := os.ReadDir(filepath.Dir(f.file)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
