package durable_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/durable"
)

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := durable.ReadText(path, 100); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	if err := durable.Create(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := durable.Create(path, []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want ErrExist", err)
	}
	wantText(t, path, "first")
}

func TestReplaceLeavesOneFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "note")
	for _, text := range []string{"a longer text", "short"} {
		if err := durable.Replace(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		wantText(t, path, text)
	}
	if err := durable.Replace(folder, nil); err == nil {
		t.Error("a folder was replaced")
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestReadText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	for saved, want := range map[string]string{"": "", "\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é"} {
		if err := durable.Replace(path, []byte(saved)); err != nil {
			t.Fatal(err)
		}
		wantText(t, path, want)
	}
	if err := durable.Replace(path, make([]byte, 101)); err != nil {
		t.Fatal(err)
	}
	if _, err := durable.ReadText(path, 100); err == nil {
		t.Error("a file past the limit was read")
	}
}

func TestFailedReplaceWithKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note")
	if err := durable.Create(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	err := durable.ReplaceWith(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrUnexpectedEOF
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	wantText(t, path, "first")
}

func TestCopyIsExactUpToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger")
	for _, text := range []string{"", "\xef\xbb\xbfone\r\ntorn", "\xff\xfe{\x00\n\x00"} {
		if err := durable.Replace(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		if got, err := durable.Copy(path, int64(len(text))); err != nil || string(got) != text {
			t.Errorf("got %q, %v; want %q", got, err, text)
		}
	}
	if _, err := durable.Copy(path, 5); !errors.Is(err, durable.ErrTooLarge) {
		t.Errorf("a file past the limit gave %v", err)
	}
	if _, err := durable.CopyFrom(strings.NewReader("sixsix"), "-", 5); !errors.Is(err, durable.ErrTooLarge) {
		t.Errorf("a stream past the limit gave %v", err)
	}
}
