package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Save durably writes a private file at path, in place of any that is there.
func Save(path string, data []byte) error {
	// Removing first means that a link planted at path is not followed.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return Create(path, data)
}

// Swap is [Save] in one step: after a crash, path has all of data or what it had
// before. The caller must hold a lock, since the draft's name is always the same.
func Swap(path string, data []byte) error {
	draft := path + ".unfinished"
	if err := Save(draft, data); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncFolder(folderOf(path))
}

// Create durably writes a private file at path, unless something is there.
func Create(path string, data []byte) error {
	f, err := create(path)
	if err != nil {
		return err
	}
	if err := fill(f, data); err != nil {
		return err
	}
	return syncFolder(folderOf(path))
}

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, newMode)
}

// A Draft is a private file that takes its name only when it is complete.
type Draft struct {
	*os.File
	path string
}

// NewDraft starts a file that will replace whatever path names, a link too.
func NewDraft(path string) (*Draft, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	folder, name := filepath.Split(path)
	f, err := create(folder + draftPrefix(name) + rand.Text())
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = path // the other name would mean nothing to the user
	}
	if err != nil {
		return nil, err
	}
	return &Draft{f, path}, nil
}

// draftPrefix is not hidden, so that what a kill leaves behind is noticed.
func draftPrefix(name string) string { return fmt.Sprintf("%.50s.unfinished-", name) }

// RemoveDrafts removes the drafts of path that killed processes have left. The
// caller must hold a lock that keeps others from drafting it.
func RemoveDrafts(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folderOf(path))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix(name)) {
			_ = os.Remove(folder + entry.Name())
		}
	}
}

// Commit syncs the file and gives it its name.
func (d *Draft) Commit() error {
	err := errors.Join(d.Sync(), d.Close())
	if err == nil {
		err = os.Rename(d.Name(), d.path)
	}
	if err != nil {
		return err
	}
	return syncFolder(folderOf(d.path))
}

// Discard removes the file, unless it was committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}

// MakeFolder is os.MkdirAll, but makes each new name durable.
func MakeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || folderOf(path) == path {
		return err
	}
	parent := folderOf(path)
	if err := MakeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(parent)
}

// folderOf is filepath.Dir without the cleaning, which is wrong across links.
func folderOf(path string) string {
	folder, _ := filepath.Split(path)
	for len(folder) > len(filepath.VolumeName(folder))+1 && os.IsPathSeparator(folder[len(folder)-1]) {
		folder = folder[:len(folder)-1]
	}
	if folder == "" {
		return "."
	}
	return folder
}
