package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	programMode fs.FileMode = 0o755
	dataMode    fs.FileMode = 0o644
)

// packedAt is the time of every file in an archive. Zip has none before 1980.
var packedAt = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// A file is one that is shipped. Only its content comes from the disk, so that an
// archive does not depend on who packed it, or when.
type file struct {
	name   string // in the archive's folder, with slashes
	source string
	mode   fs.FileMode
}

func fileIn(dir, name string, mode fs.FileMode) file {
	return file{name, filepath.Join(dir, filepath.FromSlash(name)), mode}
}

// A format packs files, in their order, into one folder of an archive.
type format struct {
	suffix string
	pack   func(w io.Writer, folder string, files []file) error
}

var (
	tarFormat = format{".tar.gz", packTar}
	zipFormat = format{".zip", packZip}
)

func packTar(w io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	err := copyEach(files, func(f file, size int) (io.Writer, error) {
		return archive, archive.WriteHeader(&tar.Header{
			Name: folder + "/" + f.name, Size: int64(size), Mode: int64(f.mode), ModTime: packedAt,
		})
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

func packZip(w io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(w)
	err := copyEach(files, func(f file, _ int) (io.Writer, error) {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(f.mode)
		return archive.CreateHeader(header)
	})
	return errors.Join(err, archive.Close())
}

// copyEach writes each file's content to the writer that begin gives for it.
func copyEach(files []file, begin func(f file, size int) (io.Writer, error)) error {
	for _, f := range files {
		content, err := os.ReadFile(f.source)
		if err != nil {
			return err
		}
		w, err := begin(f, len(content))
		if err != nil {
			return err
		}
		if _, err := w.Write(content); err != nil {
			return err
		}
	}
	return nil
}
