package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"testing"
)

// Times, owners and modes on the disk must not reach an archive.
func TestArchivesTakeOnlyContentFromTheDisk(t *testing.T) {
	dir := t.TempDir()
	files := []file{fileIn(dir, "arcaeon", programMode), fileIn(dir, "LICENSE", dataMode)}
	for _, f := range files {
		must(t, os.WriteFile(f.source, []byte("in "+f.name), 0o600))
	}
	want := []string{
		"-rwxr-xr-x 2000-01-01 00:00:00 +0000 UTC top/arcaeon: in arcaeon",
		"-rw-r--r-- 2000-01-01 00:00:00 +0000 UTC top/LICENSE: in LICENSE",
	}
	for _, c := range []struct {
		format
		list func(*testing.T, []byte) []string
	}{{tarFormat, listTar}, {zipFormat, listZip}} {
		var archive bytes.Buffer
		must(t, c.pack(&archive, "top", files))
		if got := c.list(t, archive.Bytes()); !slices.Equal(got, want) {
			t.Errorf("%s holds %q, want %q", c.suffix, got, want)
		}
	}
}

func listTar(t *testing.T, archive []byte) (entries []string) {
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	must(t, err)
	for r := tar.NewReader(plain); ; {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		must(t, err)
		if h.Uid != 0 || h.Gid != 0 || h.Uname+h.Gname != "" {
			t.Errorf("an entry has an owner: %+v", h)
		}
		entries = append(entries, describe(t, h.Name, h.FileInfo(), r))
	}
}

func listZip(t *testing.T, archive []byte) (entries []string) {
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	for _, f := range r.File {
		content, err := f.Open()
		must(t, err)
		entries = append(entries, describe(t, f.Name, f.FileInfo(), content))
	}
	return entries
}

func describe(t *testing.T, name string, info fs.FileInfo, r io.Reader) string {
	content, err := io.ReadAll(r)
	must(t, err)
	return fmt.Sprintf("%v %v %s: %s", info.Mode(), info.ModTime().UTC(), name, content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
