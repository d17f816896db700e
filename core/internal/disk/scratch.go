package disk

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const scratchSuffix = ".files"

// A Scratch is a [Draft] with a private folder beside it, for work that is long
// enough to be killed in. A lock tells one in use from one that was left behind.
type Scratch struct {
	*Draft
	Folder string
	unlock func()
}

// NewScratch starts a draft of path, and removes those of killed processes.
func NewScratch(path string) (*Scratch, error) {
	removeAbandoned(path)
	draft, err := NewDraft(path)
	if err != nil {
		return nil, err
	}
	s := &Scratch{Draft: draft, Folder: draft.Name() + scratchSuffix}
	// The lock comes first, so a folder whose lock is free has no owner.
	if s.unlock, err = lockExclusive(draft.Name()); err != nil {
		draft.Discard()
		return nil, err
	}
	if err := os.Mkdir(s.Folder, 0o700); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

// Discard removes the folder, and the draft unless it was committed.
func (s *Scratch) Discard() {
	_ = s.Close()
	removeScratch(s.Name(), s.unlock)
}

func removeAbandoned(path string) {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folderOf(path))
	for _, entry := range entries {
		draft, ok := strings.CutSuffix(entry.Name(), scratchSuffix)
		if !ok || !entry.IsDir() || !strings.HasPrefix(draft, draftPrefix(name)) {
			continue
		}
		l := flock.New(lockPath(folder+draft), flock.SetPermissions(newMode))
		if free, _ := l.TryLock(); free {
			removeScratch(folder+draft, func() { _ = l.Unlock() })
		}
	}
}

// removeScratch removes the draft first, since the folder is what leads to it.
func removeScratch(draft string, unlock func()) {
	_ = os.Remove(draft)
	_ = os.RemoveAll(draft + scratchSuffix)
	unlock()
	_ = os.Remove(lockPath(draft))
}
