//go:build interop

package interop

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestWritingAndPublishingAPlugin follows docs/plugins.md, outside the checkout,
// with the real go, git and tar.
func TestWritingAndPublishingAPlugin(t *testing.T) {
	need(t, "go", "git", "tar")
	folder := t.TempDir()
	env := append(os.Environ(), "ARCAEON_HOME="+filepath.Join(folder, "home"),
		"PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	shell := func(script string) result {
		cmd := command(t, "sh", "-ec", script)
		cmd.Dir, cmd.Env = folder, env
		return run(cmd, "")
	}
	expect := func(script, want string) {
		t.Helper()
		if got := shell(script).succeeded(t); !strings.HasSuffix(got, want) {
			t.Fatalf("%s\nprinted %q, want it to end %q", script, got, want)
		}
	}

	expect(`arcaeon plugin new hello && (cd hello && go vet . && go test . && test -z "$(gofmt -l .)")
		arcaeon plugin add ./hello && arcaeon hello`, "hello, world\n")
	expect(`arcaeon hello team --ledger l.jsonl && arcaeon verify l.jsonl | grep -c VERIFIED`, "hello, team\n1\n")

	// From git, at a tag or at the head. Source that does not build changes nothing.
	expect(`cd hello && git init -q && git config user.name test && git config user.email test@example.com
		git add . && git commit -qm one && git tag v1
		sed -i.bak 's/hello, %s/hi, %s/' main.go && rm main.go.bak && git commit -qam two
		arcaeon plugin add "file://$PWD" && arcaeon hello
		arcaeon plugin add "file://$PWD#v1" && arcaeon hello
		echo 'not go' >bad.go && ! arcaeon plugin add . && rm bad.go && arcaeon hello`,
		"hi, world\nadded hello 0.1.0 in place of 0.1.0; verbs: hello\nhello, world\nhello, world\n")

	// Prebuilt, over HTTPS, with no Go.
	expect(`arcaeon plugin remove hello && mkdir dist && cd hello && go build -trimpath -o ../dist/hello .
		cd .. && dist/hello --manifest >dist/plugin.json && tar -czf hello.tar.gz -C dist .`, "removed hello\n")
	archive, err := os.ReadFile(filepath.Join(folder, "hello.tar.gz"))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewTLSServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	add := fmt.Sprintf(`PATH=%q; arcaeon plugin add %s/hello.tar.gz --sha256 %x`, filepath.Dir(binary), server.URL, sha256.Sum256(archive))
	if r := shell(add); r.code != 3 || !strings.Contains(r.stderr, "certificate") {
		t.Errorf("an unknown certificate was not refused: %v", r)
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(filepath.Join(folder, "root.pem"), certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	expect(`export SSL_CERT_FILE=root.pem; `+add+` && arcaeon hello`, "hi, world\n")
}
