// Assemble builds the blank page from web/ and the verifier. It needs only Go, and
// runs in plugins/report.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const target = "internal/page/built/blank.html"

func main() {
	text, err := assemble()
	if err == nil {
		err = save(text)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "assemble:", err)
		os.Exit(1)
	}
}

func assemble() ([]byte, error) {
	verifier, verifierErr := compileVerifier()
	script, scriptErr := bundleScript()
	style, styleErr := bundle("web/style.css", nil)
	frame, frameErr := os.ReadFile("web/page.html")
	if err := errors.Join(verifierErr, scriptErr, styleErr, frameErr); err != nil {
		return nil, err
	}
	if lower := strings.ToLower(script); strings.Contains(lower, "</script") || strings.Contains(lower, "<!--") {
		return nil, errors.New("the script holds text that would end its element")
	}
	return []byte(strings.NewReplacer(
		"\r\n", "\n",
		"{{script}}", script, "{{script-hash}}", hashSource(script),
		"{{style}}", style, "{{style-hash}}", hashSource(style),
		"{{verifier}}", verifier,
	).Replace(string(frame))), nil
}

// hashSource is how a content security policy names an inline script or style.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// compileVerifier returns the WebAssembly, gzipped and in base64.
func compileVerifier() (string, error) {
	folder, err := os.MkdirTemp("", "verifier")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "verifier.wasm")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", path, "./internal/verifier")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS="), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("compiling the verifier: %w", err)
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err = zipper.Write(wasm)
	err = errors.Join(err, zipper.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// bundleScript returns the page's script, which holds the worker's as a string.
// Go's glue must come from the toolchain that compiled the verifier.
func bundleScript() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	glue, glueErr := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	worker, workerErr := bundle("web/src/worker.ts", nil)
	source, sourceErr := json.Marshal(string(glue) + worker)
	if err := errors.Join(glueErr, workerErr, sourceErr); err != nil {
		return "", err
	}
	return bundle("web/src/main.ts", map[string]string{"WORKER_SOURCE": string(source)})
}

// bundle does not minify, so that a doubter can read the page's source.
func bundle(entry string, define map[string]string) (string, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Format: api.FormatIIFE, Target: api.ES2022, Define: define,
		LogLevel: api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("%s does not compile", entry)
	}
	return string(result.OutputFiles[0].Contents), nil
}

// save changes the page in one step, and only if it differs: a build may be reading it.
func save(text []byte) error {
	if old, _ := os.ReadFile(target); bytes.Equal(old, text) {
		return nil
	}
	draft, err := os.CreateTemp(filepath.Dir(target), ".*.html") // embed skips such a name
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.Write(text)
	if err = errors.Join(err, draft.Chmod(0o644), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}
