package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const checksums = "SHA256SUMS"

// release writes an archive for each OS/ARCH in systems, and their checksums,
// into out. They replace those of an earlier release.
func release(b *builder, out string, systems []string) error {
	var targets []target
	for _, system := range slices.Compact(slices.Sorted(slices.Values(systems))) {
		t, err := parseTarget(system)
		if err != nil {
			return err
		}
		targets = append(targets, t)
	}
	docs, err := documents()
	if err != nil {
		return err
	}
	stage, err := os.MkdirTemp("", "arcaeon-dist-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()

	nativeFiles, err := b.build(filepath.Join(stage, "native"), native)
	if err != nil {
		return err
	}
	version, err := output(nativeFiles[0].source, "version", "--short")
	if err != nil {
		return err
	}
	if err := clearRelease(out); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		folder := fmt.Sprintf("arcaeon-%s-%s-%s", version, t.os, t.arch)
		files := nativeFiles
		if t != native {
			if files, err = b.build(filepath.Join(stage, folder), t); err != nil {
				return err
			}
		}
		line, err := writeArchive(out, folder, t, slices.Concat(files, docs))
		if err != nil {
			return err
		}
		fmt.Print(line)
		sums = append(sums, line...)
	}
	return os.WriteFile(filepath.Join(out, checksums), sums, dataMode)
}

// documents returns the files that every archive has beside the programs.
func documents() (files []file, err error) {
	for _, root := range []string{"CHANGELOG.md", "LICENSE", "MIGRATION.md", "README.md", "docs", "shims/README.md"} {
		err := fs.WalkDir(os.DirFS("."), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(name, "/.") {
				files = append(files, fileIn(".", name, dataMode))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// clearRelease makes dir, and removes from it only what a release writes.
func clearRelease(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, pattern := range []string{checksums, "arcaeon-*" + tarFormat.suffix, "arcaeon-*" + zipFormat.suffix} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // only a bad pattern fails
		for _, name := range names {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeArchive returns the archive's line, as sha256sum would print it.
func writeArchive(dir, folder string, t target, files []file) (string, error) {
	f := tarFormat
	if t.os == "windows" {
		f = zipFormat
	}
	var archive bytes.Buffer
	if err := f.pack(&archive, folder, files); err != nil {
		return "", err
	}
	name := folder + f.suffix
	line := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	return line, os.WriteFile(filepath.Join(dir, name), archive.Bytes(), dataMode)
}
