package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// A RequestError reports a [Request] that is incomplete, or would overwrite
// something other than a bundle. Nothing was written.
type RequestError string

func (e RequestError) Error() string { return string(e) }

func refuse(format string, args ...any) error { return RequestError(fmt.Sprintf(format, args...)) }

func (req Request) validate() error {
	if req.Folder == "" || req.Folder == "-" {
		return refuse("name a folder for the bundle")
	}
	if (req.Witness == "") != (req.Namespace == "") {
		return refuse("a pin file and a namespace go together; give both or neither")
	}
	if info, err := os.Stat(req.Folder); err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return refuse("%s is a file, or lies under one; give the ledger first, then a folder for the bundle", req.Folder)
	}
	for _, name := range bundleFiles {
		for _, input := range []string{req.Ledger, req.Witness, req.Notes} {
			if input != "" && disk.SamePath(input, filepath.Join(req.Folder, name)) {
				return refuse("the bundle's %s would replace %s; export to another folder", name, input)
			}
		}
	}
	return nil
}

// claim makes folder ours until release is called, if nothing in it would be lost.
func claim(folder string) (release func(), err error) {
	if err := disk.MakeFolder(folder); err != nil {
		return nil, err
	}
	if release, err = disk.LockFolder(folder); err != nil {
		return nil, err
	}
	if name, why := irreplaceable(folder); name != "" {
		release()
		return nil, refuse("%s %s, and would be lost; move it, or export to another folder", filepath.Join(folder, name), why)
	}
	for _, name := range bundleFiles {
		disk.RemoveDrafts(filepath.Join(folder, name))
	}
	return release, nil
}

// irreplaceable names a file that an export would overwrite, but no export wrote.
func irreplaceable(folder string) (name, why string) {
	names := present(folder)
	s, err := readStatement(folder)
	switch {
	case len(names) == 0:
		return "", ""
	case errors.Is(err, fs.ErrNotExist):
		return names[0], "is not part of a bundle"
	case err != nil:
		return integrityFile, "is damaged or is not a bundle's"
	case s.sha256 == "" || names[0] != recordsFile:
		return "", ""
	}
	if snapshot, err := disk.Snap(filepath.Join(folder, recordsFile)); err == nil {
		defer snapshot.Close()
		if same, _ := s.describes(snapshot.All); same {
			return "", ""
		}
	}
	return recordsFile, "has changed since it was exported"
}

// present returns the names in folder that a bundle's files have.
func present(folder string) (names []string) {
	for _, name := range bundleFiles {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			names = append(names, name)
		}
	}
	return names
}

var jsonForm = canon.Form{KeepOrder: true, ASCII: true, Indent: 2}

// contents returns each file of b but its records.
func (b *Bundle) contents() (map[string][]byte, error) {
	files := map[string][]byte{summaryFile: b.summary()}
	values := map[string]any{integrityFile: b.Integrity, manifestFile: b.Manifest}
	if w := b.Integrity.Witness; w.Standing != nil {
		values[witnessFile] = w
	}
	if notes := b.Integrity.Notes; notes != nil {
		files[notesFile] = []byte(*notes)
	}
	for name, value := range values {
		text, err := jsonForm.Line(value)
		if err != nil {
			return nil, err
		}
		files[name] = text
	}
	return files, nil
}

// write puts b in folder. Until its last step, integrity.json says that the
// export is unfinished: new records beside an old hash would look tampered with.
func (b *Bundle) write(folder string, records *disk.Draft) error {
	files, err := b.contents()
	if err != nil {
		return err
	}
	ours, err := records.Stat()
	if err != nil {
		return err
	}
	if err := markUnfinished(folder); err != nil {
		return err
	}
	for _, name := range bundleFiles {
		path := filepath.Join(folder, name)
		switch text, wanted := files[name]; {
		case name == recordsFile:
			err = records.Commit()
		case name == integrityFile:
		case wanted:
			err = durable.Replace(path, text)
		default:
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			continue
		}
		if err != nil {
			return err
		}
		b.Files = append(b.Files, name)
	}
	if err := durable.Replace(filepath.Join(folder, integrityFile), files[integrityFile]); err != nil {
		return err
	}
	// Only where the folder could not be locked.
	if now, err := os.Stat(filepath.Join(folder, recordsFile)); err != nil || !os.SameFile(ours, now) {
		return errors.Join(fmt.Errorf("another export wrote to %s at the same time; export again", folder), markUnfinished(folder))
	}
	return nil
}

func markUnfinished(folder string) error {
	text, err := jsonForm.Line(map[string]any{"verdict": unfinished.Verdict(), "finding": unfinished, "bundle_schema": bundleSchema})
	if err != nil {
		return err
	}
	return durable.Replace(filepath.Join(folder, integrityFile), text)
}
