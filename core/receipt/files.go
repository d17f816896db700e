package receipt

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// outputs returns the files that orders ask for.
func outputs(orders []Order) (paths []string) {
	for _, o := range orders {
		paths = append(paths, o.Path, o.Exhibit)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// checkPaths refuses outputs that could not be written, or must not be.
func (i Issuer) checkPaths(orders []Order) error {
	own := []string{i.Ledger, i.Ledger + PinSuffix, i.Ledger + ".lock", i.Ledger + PinSuffix + ".lock"}
	inputs := identify(slices.Concat(own, i.Inputs))
	if info, err := os.Stat(i.Ledger); err == nil && !info.Mode().IsRegular() {
		return requestErrorf("the ledger %s is not a file", i.Ledger)
	}
	if slices.ContainsFunc(i.Inputs, func(input string) bool { return input != "" && disk.SamePath(input, i.Ledger) }) {
		return requestErrorf("%s is both an input and the ledger; name another ledger", i.Ledger)
	}
	// Names are compared without case, as some file systems do.
	taken := map[string][]string{}
	nameOf := func(path string) string { return strings.ToLower(filepath.Base(path)) }
	for _, path := range own {
		taken[nameOf(path)] = append(taken[nameOf(path)], path)
	}
	for _, path := range outputs(orders) {
		name := nameOf(path)
		for _, other := range taken[name] {
			if disk.SamePath(filepath.Dir(path), filepath.Dir(other)) {
				return requestErrorf("%s would be written twice, or is one of the ledger's files; choose another name", path)
			}
		}
		taken[name] = append(taken[name], path)
		if err := i.checkOutput(path, inputs); err != nil {
			return err
		}
	}
	return nil
}

// identify returns those of paths that exist, grouped by size for a quick search.
func identify(paths []string) map[int64][]fs.FileInfo {
	files := map[int64][]fs.FileInfo{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			files[info.Size()] = append(files[info.Size()], info)
		}
	}
	return files
}

func (i Issuer) checkOutput(path string, inputs map[int64][]fs.FileInfo) error {
	const maxFileName = 255
	if _, name := filepath.Split(path); name == "" || len(name) > maxFileName {
		return requestErrorf("%s does not end in a file name of at most %d bytes", path, maxFileName)
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return pathError(err)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return requestErrorf("%s exists and is not a file; choose another name", path)
	// The ledger may have grown since it was identified.
	case slices.ContainsFunc(inputs[info.Size()], func(in fs.FileInfo) bool { return os.SameFile(in, info) }) || disk.SamePath(path, i.Ledger):
		return requestErrorf("%s is an input, or one of the ledger's files; choose another name", path)
	case !i.Force:
		return requestErrorf("%s exists, so nothing was issued; choose another name, or pass --force to replace it", path)
	}
	return nil
}

// makeFolders creates the outputs' folders, and tries each with a file.
func makeFolders(orders []Order) error {
	tried := map[string]bool{}
	paths := outputs(orders)
	for _, o := range orders {
		paths = append(paths, o.pathFor(ledger.Written{}))
	}
	for _, path := range paths {
		folder, _ := filepath.Split(path)
		if path == "" || tried[folder] {
			continue
		}
		tried[folder] = true
		if err := disk.MakeFolder(cmp.Or(folder, ".")); err != nil {
			return pathError(err)
		}
		trial, err := disk.NewDraft(path)
		if err != nil {
			return pathError(err)
		}
		trial.Discard()
	}
	return nil
}

func (i Issuer) save(orders []Order, receipts []Receipt) error {
	files := make([]disk.File, 2*len(orders))
	err := parallel.Try(len(orders), func(doc *canon.Doc, n int) error {
		files[2*n] = disk.File{Path: receipts[n].Path, Data: receipts[n].Text}
		if orders[n].Exhibit == "" {
			return nil
		}
		exhibit, err := exhibitOf(doc, receipts[n].Text)
		files[2*n+1] = disk.File{Path: orders[n].Exhibit, Data: []byte(exhibit)}
		return err
	})
	if err != nil {
		return err
	}
	return disk.WriteAll(slices.DeleteFunc(files, func(f disk.File) bool { return f.Path == "" }), i.Force)
}
