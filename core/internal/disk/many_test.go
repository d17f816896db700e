package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteAllReplacesOnlyWhenTold(t *testing.T) {
	for _, n := range []int{3, manyFiles} {
		folder := t.TempDir()
		filesOf := func(text string) (files []File) {
			for i := range n {
				files = append(files, File{filepath.Join(folder, fmt.Sprint(i)), fmt.Append(nil, text, i)})
			}
			return files
		}
		wantAll := func(files []File) {
			t.Helper()
			for _, f := range files {
				if got, err := os.ReadFile(f.Path); err != nil || string(got) != string(f.Data) {
					t.Fatalf("%s has %q, %v; want %q", f.Path, got, err, f.Data)
				}
			}
			if entries, _ := os.ReadDir(folder); len(entries) != n {
				t.Fatalf("%d files, want %d", len(entries), n)
			}
		}
		if err := WriteAll(filesOf("old"), false); err != nil {
			t.Fatal(err)
		}
		if err := WriteAll(filesOf("new"), false); !errors.Is(err, fs.ErrExist) {
			t.Fatalf("writing them again gave %v", err)
		}
		wantAll(filesOf("old"))
		if err := WriteAll(filesOf("new"), true); err != nil {
			t.Fatal(err)
		}
		wantAll(filesOf("new"))
	}
}
