package lines

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fileOf(t *testing.T, content string) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestReadAllRefusesALargeFileUnread(t *testing.T) {
	const limit = 10
	for mark, letter := range map[string]string{"": "a", "\ufeff": "a", "\xff\xfe": "a\x00", "\xfe\xff": "\x00a"} {
		fits := mark + strings.Repeat(letter, limit)
		file := fileOf(t, fits)
		if text, err := ReadAll(file, limit); err != nil || string(text) != strings.Repeat("a", limit) || FileExceeds(file.Name(), limit) {
			t.Errorf("%q at the limit: %q, %v", mark, text, err)
		}
		file = fileOf(t, fits+letter)
		_, err := ReadAll(file, limit)
		if read, _ := file.Seek(0, io.SeekCurrent); !errors.Is(err, ErrTooLarge) || read != 0 || !FileExceeds(file.Name(), limit) {
			t.Errorf("%q past the limit: %v after %d bytes", mark, err, read)
		}
		if _, err := ReadAll(strings.NewReader(fits+letter), limit); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q as a stream: %v", mark, err)
		}
	}
}

func TestReadAllCountsOnlyWhatIsLeft(t *testing.T) {
	file := fileOf(t, "skipped rest")
	if _, err := file.Seek(8, io.SeekStart); err != nil {
		t.Fatal(err)
	}
	if text, err := ReadAll(file, 4); err != nil || string(text) != "rest" {
		t.Errorf("got %q, %v", text, err)
	}
}
