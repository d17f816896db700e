package disk

import (
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// A File is a path and its whole content.
type File struct {
	Path string
	Data []byte
}

const (
	// syncsAtOnce is how many files are synced together. File systems serve the
	// syncs that are waiting with one flush.
	syncsAtOnce = 64
	// manyFiles is how many it takes to be worth a sync of the whole file system,
	// which waits for other programs' writes too.
	manyFiles = 256
)

// WriteAll durably writes private files into folders that exist. With replace,
// each may take the place of another, in one step. After an error some of the
// files may be there, but none in part.
func WriteAll(files []File, replace bool) error {
	byFolder := map[string][]File{}
	for _, f := range files {
		byFolder[folderOf(f.Path)] = append(byFolder[folderOf(f.Path)], f)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if err := errors.Join(writeInto(folder, byFolder[folder], replace), syncFolder(folder)); err != nil {
			return err
		}
	}
	return nil
}

func writeInto(folder string, files []File, replace bool) error {
	if !replace && len(files) >= manyFiles {
		if volume, err := os.Open(folder); err == nil {
			defer volume.Close()
			if canSyncVolume(volume) {
				return createThenSync(volume, files)
			}
		}
	}
	return parallel.TryOn(syncsAtOnce, len(files), func(_ *struct{}, i int) error {
		if replace {
			return files[i].replace()
		}
		f, err := create(files[i].Path)
		if err != nil {
			return err
		}
		return fill(f, files[i].Data)
	})
}

// createThenSync writes new files and syncs them all at once, or else removes them.
func createThenSync(volume *os.File, files []File) error {
	created := make([]bool, len(files))
	err := parallel.Try(len(files), func(_ *struct{}, i int) error {
		f, err := create(files[i].Path)
		if err != nil {
			return err
		}
		created[i] = true
		_, err = f.Write(files[i].Data)
		return errors.Join(err, f.Close())
	})
	if err == nil {
		err = syncVolume(volume)
	}
	for i, f := range files {
		if err != nil && created[i] {
			_ = os.Remove(f.Path)
		}
	}
	return err
}

func (f File) replace() error {
	draft, err := NewDraft(f.Path)
	if err != nil {
		return err
	}
	if err = fill(draft.File, f.Data); err == nil {
		err = os.Rename(draft.Name(), f.Path)
	}
	if err != nil {
		draft.Discard()
	}
	return err
}

// fill writes, syncs and closes a new file, or else removes it.
func fill(f *os.File, data []byte) error {
	_, err := f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}
