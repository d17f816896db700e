package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAScratchIsRemovedOnlyIfAbandoned(t *testing.T) {
	folder := t.TempDir()
	start := func() *Scratch {
		s, err := NewScratch(filepath.Join(folder, "a.zip"))
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	busy, killed := start(), start()
	_ = killed.Close()
	killed.unlock()
	start().Discard()
	if _, err := os.Stat(busy.Folder); errors.Join(err, busy.Commit()) != nil {
		t.Fatal("one in use was removed")
	}
	busy.Discard()
	if entries, _ := os.ReadDir(folder); len(entries) != 1 || entries[0].Name() != "a.zip" {
		t.Errorf("left %v", entries)
	}
}
