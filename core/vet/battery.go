package vet

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

// code is the checker's own source. The digest is taken of what was compiled, so
// it cannot go stale.
//
//go:embed *.go finding/*.go version/*.go tree/*.go python/*.go internal/*/*.go
var code embed.FS

// batteryDigest returns the SHA-256, in hex, of the code that decides a grade:
// this package, the Python front end, the analysis and the checks.
var batteryDigest = sync.OnceValue(func() string { return digestCode(code) })

func digestCode(code fs.FS) string {
	hash := sha256.New()
	_ = fs.WalkDir(code, ".", func(path string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			text, _ := fs.ReadFile(code, path)
			text = toLF(text) // a checkout on Windows is the same code
			fmt.Fprintf(hash, "%s %d\n", path, len(text))
			hash.Write(text)
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}

func toLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
