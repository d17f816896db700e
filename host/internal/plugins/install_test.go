package plugins

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// Adding a prebuilt plugin runs nothing, so any bytes do for an executable.
const program = "a program"

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func manifest(name string) string {
	return fmt.Sprintf(`{"name": %q, "version": "1", "protocol": 1, "executable": "run", "sha256": %q,
		"verbs": [{"name": "greet", "summary": "say hello"}]}`, name, sum([]byte(program)))
}

type file struct {
	name, content string
	kind          byte
}

func goodFiles(prefix string) []file {
	return []file{{name: prefix + manifestName, content: manifest("hello")}, {name: prefix + "run", content: program}}
}

func tarGz(files ...file) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	for _, f := range files {
		_ = w.WriteHeader(&tar.Header{Name: f.name, Typeflag: f.kind, Size: int64(len(f.content)), Linkname: "..", Mode: 0o644})
		_, _ = io.WriteString(w, f.content)
	}
	_ = errors.Join(w.Close(), zipped.Close())
	return out.Bytes()
}

func zipped(files ...file) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		entry, _ := w.Create(f.name)
		_, _ = io.WriteString(entry, f.content)
	}
	_ = w.Close()
	return out.Bytes()
}

func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("ARCAEON_HOME", home)
	return home
}

func add(source, hash string) error {
	in := Installer{Reserved: func(string, string) bool { return false }, SHA256: hash, Stderr: io.Discard}
	_, _, err := in.Add(source)
	return err
}

func save(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func requireInstalled(t *testing.T, want int) {
	t.Helper()
	installed, err := Installed()
	if err != nil || len(installed) != want {
		t.Fatalf("%d plugins, %v; want %d", len(installed), err, want)
	}
	for _, p := range installed {
		if err := p.Check(); err != nil {
			t.Error(err)
		}
	}
}

func requireRefused(t *testing.T, home string, err error, words string) {
	t.Helper()
	if _, usage := errors.AsType[*verb.UsageError](err); !usage || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a usage error with %q", err, words)
	}
	if left, _ := filepath.Glob(filepath.Join(home, "*", "*")); len(left) > 1 {
		t.Errorf("more than the lock is left: %q", left)
	}
}

func TestArchivesAsPeopleMakeThem(t *testing.T) {
	for name, content := range map[string][]byte{
		"flat.tar.gz": tarGz(goodFiles("")...),
		"dot.tgz":     tarGz(append([]file{{name: "./", kind: tar.TypeDir}}, goodFiles("./hello/")...)...),
		"MAC.ZIP":     zipped(append(goodFiles("hello/"), file{name: "__MACOSX/hello/._run"})...),
		"windows.zip": zipped(goodFiles(`hello\`)...),
		"notepad.zip": zipped(file{name: manifestName, content: "\ufeff" + manifest("hello")}, goodFiles("")[1]),
	} {
		t.Run(name, func(t *testing.T) {
			newHome(t)
			if err := add(save(t, name, content), strings.ToUpper(sum(content))); err != nil {
				t.Fatal(err)
			}
			requireInstalled(t, 1)
		})
	}
}

func TestBadArchives(t *testing.T) {
	with := func(f file) []file { return append(goodFiles(""), f) }
	var bomb bytes.Buffer
	_ = tar.NewWriter(&bomb).WriteHeader(&tar.Header{Name: "big", Size: maxBytes + 1})
	for name, c := range map[string]struct {
		content []byte
		words   string
	}{
		"up.tgz":       {tarGz(with(file{name: "../../escaped"})...), "outside"},
		"absolute.tgz": {tarGz(with(file{name: "/escaped"})...), "outside"},
		"up.zip":       {zipped(with(file{name: `a\..\..\escaped`})...), "outside"},
		"symlink.tgz":  {tarGz(with(file{name: "link", kind: tar.TypeSymlink})...), "link"},
		"hardlink.tgz": {tarGz(with(file{name: "link", kind: tar.TypeLink})...), "link"},
		"bomb.tar":     {bomb.Bytes(), "over 1 GiB"},
		"cut.tgz":      {tarGz(goodFiles("")...)[:60], "cannot be unpacked"},
		"text.zip":     {[]byte("<html>"), "cannot be unpacked"},
		"empty.tgz":    {tarGz(), "neither"},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t)
			requireRefused(t, home, add(save(t, name, c.content), ""), c.words)
		})
	}
}

func TestBadManifests(t *testing.T) {
	for words, change := range map[string][2]string{
		"plugin name":       {`"hello"`, `"../hello"`},
		"verb name":         {`"greet"`, `"--help"`},
		"beside":            {`"run"`, `"../run"`},
		"64 lower-case":     {`"sha256": "`, `"sha256": "0`},
		"control character": {"say hello", `say \u001b[2J`},
		`"help" is taken`:   {`"summary"`, `"flags": [{"name": "help"}], "summary"`},
		`no "protocol"`:     {`"protocol"`, `"other"`},
		"no verb":           {`"verbs"`, `"other"`},
		"not valid":         {"{", "["},
	} {
		t.Run(words, func(t *testing.T) {
			home, files := newHome(t), goodFiles("")
			files[0].content = strings.Replace(files[0].content, change[0], change[1], 1)
			requireRefused(t, home, add(save(t, "p.zip", zipped(files...)), ""), words)
		})
	}
}

func TestDownload(t *testing.T) {
	archive := tarGz(goodFiles("")...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/p.tar.gz":
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(archive)
		case "/moved.tar.gz":
			http.Redirect(w, r, "/p.tar.gz", http.StatusFound)
		case "/downgrade.tar.gz":
			http.Redirect(w, r, "ftp://127.0.0.1/p.tar.gz", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	home := newHome(t)

	requireRefused(t, home, add(server.URL+"/p.tar.gz", ""), "needs --sha256")
	requireRefused(t, home, add("git://127.0.0.1/p.git", ""), "use https")
	if _, ok := errors.AsType[verdict.Refusal](add(server.URL+"/p.tar.gz", sum(nil))); !ok {
		t.Error("a wrong hash was not a refusal")
	}
	for path, words := range map[string]string{"/absent.tar.gz?token=secret": "404", "/downgrade.tar.gz": "use https"} {
		if err := add(server.URL+path, sum(archive)); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	requireInstalled(t, 0)
	if err := add(server.URL+"/moved.tar.gz", sum(archive)); err != nil {
		t.Fatal(err)
	}
	requireInstalled(t, 1)
}

func TestOnlyProtectedURLs(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com/p": true, "ssh://example.com/p": true, "file:///p": true, "http://[::1]:80/p": true,
		"http://example.com/p": false, "http://localhost.example.com/p": false, "git://example.com/p": false,
	} {
		if u, err := url.Parse(address); err != nil || secure(u) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestOneOfManyRivalsGetsTheVerb(t *testing.T) {
	newHome(t)
	var wg sync.WaitGroup
	for i := range 8 {
		path := save(t, "p.zip", zipped(file{name: manifestName, content: manifest(fmt.Sprint("rival", i))}, goodFiles("")[1]))
		wg.Go(func() { _ = add(path, "") })
	}
	wg.Wait()
	requireInstalled(t, 1)
}

func TestNoHomeIsNotTheWorkingFolder(t *testing.T) {
	for _, name := range []string{"ARCAEON_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_DATA_HOME", ".")
	if folder, err := root(); err == nil {
		t.Errorf("plugins would be taken from %q", folder)
	}
}
