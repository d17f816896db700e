//go:build interop

package interop

import (
	"debug/elf"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestInstallFromAClone(t *testing.T) {
	u, clone := newUser(t), cloneOfWorkTree(t)
	prefix := filepath.Join(u.home, "my programs")
	said := runMake(t, clone, "install", "PREFIX="+prefix)
	wantText(t, said, `export PATH="`+prefix+`/bin:$PATH"`)
	must(t, os.RemoveAll(clone))

	u.host = filepath.Join(prefix, "bin", "arcaeon")
	u.wantWorkingBase(t)
	u.wantWorkingCatalogue(t)
}

func TestInstallFromAnArchive(t *testing.T) {
	need(t, "sha256sum", "tar")
	u, clone, downloads := newUser(t), cloneOfWorkTree(t), tempDir(t)
	pack := []string{"dist", "TARGETS=" + runtime.GOOS + "/" + runtime.GOARCH}
	runMake(t, clone, append(pack, "DIST="+downloads)...)

	// Another clone has another path and other times.
	moved := clone + "-again"
	runIn(t, downloads, "git", "clone", "--quiet", clone, moved)
	runMake(t, moved, pack...)
	if first, second := read(t, downloads+"/SHA256SUMS"), read(t, moved+"/dist/SHA256SUMS"); first != second {
		t.Errorf("two builds of the same source differ:\n%s%s", first, second)
	}
	must(t, os.RemoveAll(clone))
	must(t, os.RemoveAll(moved))

	version := strings.TrimSpace(arcaeon(t, "version", "--short").succeeded(t))
	folder := strings.Join([]string{"arcaeon", version, runtime.GOOS, runtime.GOARCH}, "-")
	wantText(t, runIn(t, downloads, "sha256sum", "-c", "SHA256SUMS"), folder+".tar.gz: OK")
	runIn(t, u.home, "tar", "-xzf", filepath.Join(downloads, folder+".tar.gz"))
	must(t, os.RemoveAll(downloads))
	unpacked := filesUnder(t, u.home)
	for _, name := range []string{"README.md", "LICENSE", "CHANGELOG.md", "docs/install.md"} {
		if !slices.Contains(unpacked, folder+"/"+name) {
			t.Errorf("the archive lacks %s; it has %q", name, unpacked)
		}
	}

	// The catalogue must be found through a link to the host.
	u.host = filepath.Join(tempDir(t), "arcaeon")
	must(t, os.Symlink(filepath.Join(u.home, folder, "arcaeon"), u.host))
	u.wantWorkingBase(t)
	u.wantWorkingCatalogue(t)
}

func TestInstallTheBaseWithoutACCompiler(t *testing.T) {
	u := newUser(t)
	runMake(t, checkout, "install", "PLUGINS=", "CC="+noCompiler, "BIN="+tempDir(t), "PREFIX="+u.home)
	wantFiles(t, u.home, "bin/arcaeon")

	u.host = filepath.Join(u.home, "bin", "arcaeon")
	u.wantWorkingBase(t)
	if r := run(u.command(t, "plugin", "add", "mcp"), ""); r.code == 0 {
		t.Errorf("added a plugin that was not installed: %v", r)
	}
}

func TestInstallSkipsACgoPluginWithoutACCompiler(t *testing.T) {
	prefix := tempDir(t)
	said := runMake(t, checkout, "install", "PLUGINS=mcp", "CGO_PLUGINS=mcp", "CC="+noCompiler, "BIN="+tempDir(t), "PREFIX="+prefix)
	wantText(t, said, "skipped the plugin mcp: it needs a C compiler")
	wantFiles(t, prefix, "bin/arcaeon")
}

func TestInstallAgainThenUninstall(t *testing.T) {
	root := filepath.Join(tempDir(t), "staging area")
	where := []string{"DESTDIR=" + root, "PREFIX=/opt/a", "BIN=" + tempDir(t)}
	runMake(t, checkout, append(where, "install", "PLUGINS=mcp")...)
	wantFiles(t, root, "opt/a/bin/arcaeon",
		"opt/a/libexec/arcaeon-catalogue/mcp/arcaeon-mcp", "opt/a/libexec/arcaeon-catalogue/mcp/plugin.json")

	running := command(t, root+"/opt/a/bin/arcaeon", streamArgs(tempLedger(t))...)
	rows, err := running.StdinPipe()
	must(t, err)
	must(t, running.Start())
	runMake(t, checkout, append(where, "install", "PLUGINS=")...)
	wantFiles(t, root, "opt/a/bin/arcaeon")
	_, err = rows.Write([]byte(`{"tool": "search"}` + "\n"))
	must(t, err)
	must(t, rows.Close())
	must(t, running.Wait())

	write(t, root+"/opt/a/bin/other", "")
	runMake(t, checkout, append(where, "install", "PLUGINS=mcp")...)
	runMake(t, checkout, append(where, "uninstall")...)
	wantFiles(t, root, "opt/a/bin/other")
}

func TestHostIsStaticAndSmall(t *testing.T) {
	if size := len(read(t, binary)); size > 25_000_000 {
		t.Errorf("the host is %d bytes; the limit is 25 MB", size)
	}
	if runtime.GOOS != "linux" {
		return // elsewhere every program loads a system library
	}
	program, err := elf.Open(binary)
	must(t, err)
	defer program.Close()
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_INTERP || segment.Type == elf.PT_DYNAMIC {
			t.Errorf("the host is not static: it has a %v segment", segment.Type)
		}
	}
}

const noCompiler = "/no/such/compiler"

// A user has a home that starts empty, and nothing on PATH.
type user struct{ home, host string }

func newUser(t *testing.T) user { return user{home: tempDir(t)} }

func (u user) command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := command(t, u.host, args...)
	cmd.Dir, cmd.Env = u.home, []string{"HOME=" + u.home, "PATH=" + t.TempDir()}
	return cmd
}

func (u user) arcaeon(t *testing.T, args ...string) string {
	t.Helper()
	return run(u.command(t, args...), "").succeeded(t)
}

func (u user) wantWorkingBase(t *testing.T) {
	t.Helper()
	u.arcaeon(t, logArgs("agent.jsonl")...)
	wantText(t, u.arcaeon(t, "verify", "agent.jsonl"), `"verdict": "VERIFIED"`)
	refusal := run(u.command(t, "mcp"), "")
	if refusal.code == 0 {
		t.Fatalf("mcp ran before it was added: %v", refusal)
	}
	wantText(t, refusal.stderr, "arcaeon plugin add mcp")
}

func (u user) wantWorkingCatalogue(t *testing.T) {
	t.Helper()
	u.arcaeon(t, "plugin", "add", "mcp")
	// A notification gets no answer, so it goes with the next request.
	answers := converse(u.command(t, "mcp", "--log", "tools.jsonl"), []string{
		`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}`,
		`{"jsonrpc": "2.0", "method": "notifications/initialized"}` + "\n" +
			`{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "ledger_append", "arguments": {"record": {"tool": "refund"}}}}`,
	}).succeeded(t)

	rows := read(t, filepath.Join(u.home, "tools.jsonl"))
	wantText(t, rows, `"refund"`)
	chains := chainsIn(rows)
	if len(chains) != 1 {
		t.Fatalf("want one row, got %s", rows)
	}
	wantText(t, answers, chains[0])
	wantText(t, u.arcaeon(t, "verify", "tools.jsonl"), `"verdict": "VERIFIED"`)

	if added := u.arcaeon(t, "plugin", "add", "ts", "all"); strings.Count(added, "added ") != 3 {
		t.Errorf("want each of three plugins once, got %s", added)
	}
	wantText(t, u.arcaeon(t, "version"), "extras: mcp, sign, ts;")
}

// cloneOfWorkTree commits the work tree as it stands to a new repository, and
// clones that by URL. What git ignores is left out, as it is for a stranger.
func cloneOfWorkTree(t *testing.T) string {
	t.Helper()
	need(t, "git")
	origin, clone := tempDir(t), filepath.Join(tempDir(t), "arcaeon")
	runIn(t, origin, "git", "init", "--quiet", "--bare")
	git := []string{"--git-dir", origin, "--work-tree", ".",
		"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	runIn(t, checkout, "git", append(git, "add", "--all")...)
	runIn(t, checkout, "git", append(git, "commit", "--quiet", "--no-verify", "--message", "Snapshot")...)
	runIn(t, origin, "git", "clone", "--quiet", "file://"+origin, clone)
	return clone
}

// runIn returns all that a program printed, and stops the test if it fails. It
// drops git's variables, which inside a hook would point at the real repository.
func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := command(t, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	r := run(cmd, "")
	return r.succeeded(t) + r.stderr
}

func runMake(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return runIn(t, dir, "make", args...)
}

func filesUnder(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got := filesUnder(t, dir); !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}
