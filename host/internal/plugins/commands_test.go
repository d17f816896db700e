package plugins

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withCommand returns an archive of the plugin hello, with one command.
func withCommand(t *testing.T, command, executable string) string {
	text := strings.NewReplacer(`"verbs"`, `"commands": [{"name": "`+command+`"}], "verbs"`,
		sum([]byte(program)), sum([]byte(executable))).Replace(manifest("hello"))
	return save(t, "p.zip", zipped(file{name: manifestName, content: text}, file{name: "run", content: executable}))
}

func requireFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, _ := os.ReadDir(folder)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("%s holds %q, want %q", folder, got, want)
	}
}

func link(t *testing.T, target, name string) {
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestUpgradeAndRemoveLeaveTheUsersFiles(t *testing.T) {
	home := newHome(t)
	folder, commands := filepath.Join(home, "plugins", "hello"), filepath.Join(home, "bin")
	must(t, os.MkdirAll(folder, 0o700))
	must(t, os.WriteFile(filepath.Join(folder, "main.go"), nil, 0o600))

	must(t, add(withCommand(t, "hello-one", "first"), ""))
	must(t, add(withCommand(t, "hello-two", "second"), ""))
	requireFiles(t, folder, placedName("hello", sum([]byte("second"))), "main.go", manifestName)
	requireFiles(t, commands, ".arcaeon.json", executableName("hello-two"))

	must(t, Remove(read(folder)))
	requireInstalled(t, 0)
	requireFiles(t, folder, "main.go")
	requireFiles(t, commands, ".arcaeon.json")
}

func TestRemoveDoesNotFollowALinkedFolder(t *testing.T) {
	folder := filepath.Join(newHome(t), "plugins", "hello")
	mine := filepath.Dir(save(t, manifestName, []byte(manifest("hello"))))
	link(t, mine, folder)
	must(t, Remove(read(folder)))
	requireInstalled(t, 0)
	requireFiles(t, mine, manifestName)
}

func TestALinkInBinIsTheUsers(t *testing.T) {
	link(t, save(t, "mine", []byte(program)), bin(filepath.Join(newHome(t), "bin")).path("hello-one"))
	if err := add(withCommand(t, "hello-one", program), ""); err == nil || !strings.Contains(err.Error(), "another program") {
		t.Errorf("got %v", err)
	}
}

func TestACommandHidesNoOtherProgram(t *testing.T) {
	home, system := newHome(t), t.TempDir()
	t.Setenv("PATH", filepath.Join(home, "bin")+string(filepath.ListSeparator)+system)
	for _, name := range []string{"git", "mcp-vet", "arcaeon-ledger"} {
		must(t, create(bin(system).path(name), 0o755, strings.NewReader(name)))
	}
	requireRefused(t, home, add(withCommand(t, "git", program), ""), "would hide")
	for _, name := range []string{"mcp-vet", "arcaeon-ledger", "hello-one", "hello-one"} {
		must(t, add(withCommand(t, name, program), ""))
	}
}
