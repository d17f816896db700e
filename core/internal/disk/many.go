package disk

import (
	"errors"
	"os"
	"sync"
)

// A Group writes many whole files, from any number of goroutines, and syncs each
// of their folders once. Its zero value is ready.
type Group struct {
	// Replace lets a file take the place of another, in one step.
	Replace bool

	folders sync.Map
}

// Write writes a private file, whose name is durable only after [Group.Sync].
func (g *Group) Write(path string, data []byte) error {
	g.folders.Store(folderOf(path), nil)
	if !g.Replace {
		f, err := create(path)
		if err != nil {
			return err
		}
		return fill(f, data)
	}
	draft, err := NewDraft(path)
	if err != nil {
		return err
	}
	if err = fill(draft.File, data); err == nil {
		err = os.Rename(draft.Name(), path)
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

// Sync makes the names of the files written so far durable.
func (g *Group) Sync() (err error) {
	for folder := range g.folders.Range {
		err = errors.Join(err, syncFolder(folder.(string)))
	}
	return err
}
