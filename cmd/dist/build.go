package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// catalogue is the folder in which "arcaeon plugin add NAME" looks.
const catalogue = "arcaeon-catalogue"

// shims is the one entry of the catalogue whose program has many manifests.
const shims = "shims"

// A builder builds the host and its catalogue. Only a native plugin can be run
// for its manifest, so the native build must come before any other.
type builder struct {
	plugins []string
	cgo     []string // the names that need cgo

	manifests map[string][]sdk.Manifest
}

// build writes into dir, and returns the files, the host first.
func (b *builder) build(dir string, t target) ([]file, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	host := fileIn(dir, t.program("arcaeon"), programMode)
	if err := compile("./cmd/arcaeon", host.source, t, false); err != nil {
		return nil, err
	}
	files := []file{host}
	names := b.buildable(t)
	for _, name := range names {
		entry, err := b.buildPlugin(dir, name, t)
		if err != nil {
			return nil, err
		}
		files = append(files, entry...)
	}
	return files, prune(filepath.Join(dir, catalogue), names)
}

// buildable returns the plugins that can be built for t, and notes the others.
func (b *builder) buildable(t target) (names []string) {
	for _, name := range b.plugins {
		switch needsC := slices.Contains(b.cgo, name); {
		case needsC && t != native:
			fmt.Fprintf(os.Stderr, "skipped the plugin %s for %v: it uses cgo, so it is built only for this machine\n", name, t)
		case needsC && !haveCCompiler():
			fmt.Fprintf(os.Stderr, "skipped the plugin %s: it needs a C compiler\n", name)
		default:
			names = append(names, name)
		}
	}
	return names
}

func (b *builder) buildPlugin(dir, name string, t target) ([]file, error) {
	source := "./plugins/" + name
	if name == shims {
		source = "./" + shims
	}
	program := fileIn(dir, path.Join(catalogue, name, t.program("arcaeon-"+name)), programMode)
	if t == native { // what is generated is the same for every target
		if _, err := output("go", "generate", source); err != nil {
			return nil, err
		}
	}
	if err := compile(source, program.source, t, slices.Contains(b.cgo, name)); err != nil {
		return nil, err
	}
	if t == native {
		if err := b.readManifests(name, program.source); err != nil {
			return nil, fmt.Errorf("the manifest of %s: %w", source, err)
		}
	}
	var built sdk.Manifest
	if err := built.SetExecutable(program.source); err != nil {
		return nil, err
	}
	files := []file{program}
	for _, m := range b.manifests[name] {
		m.Executable, m.SHA256 = built.Executable, built.SHA256
		manifest := fileIn(dir, path.Join(catalogue, name, "plugin.json"), dataMode)
		if name == shims {
			manifest = fileIn(dir, path.Join(catalogue, name, m.Name+".json"), dataMode)
		}
		text, err := json.MarshalIndent(m, "", " ")
		if err == nil {
			err = os.WriteFile(manifest.source, append(text, '\n'), dataMode)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, manifest)
	}
	return files, nil
}

func (b *builder) readManifests(name, program string) error {
	all := make([]sdk.Manifest, 1)
	flag, into := "--manifest", any(&all[0])
	if name == shims {
		flag, into = "--manifests", &all
	}
	text, err := output(program, flag)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return err
	}
	if name != shims && all[0].Name != name {
		return fmt.Errorf("its name is %q, which is not that of its folder", all[0].Name)
	}
	if b.manifests == nil {
		b.manifests = map[string][]sdk.Manifest{}
	}
	b.manifests[name] = all
	return nil
}

// prune removes from dir all but keep. What is kept need not be linked again.
func prune(dir string, keep []string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
