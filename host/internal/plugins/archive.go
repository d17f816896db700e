package plugins

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Limits on an archive, packed and unpacked.
const (
	maxBytes   = 1 << 30
	maxEntries = 100_000
)

var errTooBig = errors.New("the archive is over 1 GiB or 100,000 entries")

// An adder takes one entry of an archive.
type adder func(name string, info fs.FileInfo, content io.Reader) error

// An unpacker calls add for each entry of an archive.
type unpacker func(archive *os.File, add adder) error

// unpackerFor returns nil for a name that is not an archive's.
func unpackerFor(name string) unpacker {
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, ".zip"):
		return unzip
	case strings.HasSuffix(name, ".tar"):
		return func(archive *os.File, add adder) error { return untar(archive, add) }
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		return func(archive *os.File, add adder) error {
			unzipped, err := gzip.NewReader(archive)
			if err != nil {
				return err
			}
			return untar(unzipped, add)
		}
	}
	return nil
}

func untar(r io.Reader, add adder) error {
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader: // git puts the commit here
		case header.Typeflag == tar.TypeLink:
			return errNotPlain(header.Name)
		default:
			if err := add(header.Name, header.FileInfo(), archive); err != nil {
				return err
			}
		}
	}
}

func unzip(file *os.File, add adder) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		// Some Windows tools write backslashes.
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		if err := cmp.Or(add(name, entry.FileInfo(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func errNotPlain(name string) error {
	return fmt.Errorf("%q is a link or a device; an archive may hold only files and folders", name)
}

// extract unpacks an archive into a new folder. With no links and only local
// names, nothing can land outside it.
func extract(unpack unpacker, path, folder string) error {
	archive, err := os.Open(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	var entries, size int64
	err = unpack(archive, func(name string, info fs.FileInfo, content io.Reader) error {
		entries, size = entries+1, size+min(info.Size(), maxBytes+1)
		target := filepath.Join(folder, name)
		switch {
		case !filepath.IsLocal(name):
			return fmt.Errorf("%q would land outside the archive's folder", name)
		case entries > maxEntries || size > maxBytes || info.Size() < 0:
			return errTooBig
		case info.IsDir() || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") || strings.HasPrefix(info.Name(), "._"):
			return nil // folders are made as needed; the others are what macOS adds
		case !info.Mode().IsRegular():
			return errNotPlain(name)
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		file, err := os.Create(target)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return cmp.Or(err, file.Close())
	})
	if _, ours := errors.AsType[*fs.PathError](err); err == nil || ours {
		return err
	}
	return refusef("the archive cannot be unpacked: %w", err)
}
