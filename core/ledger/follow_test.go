package ledger

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

func TestFollowSeesEachLineOnce(t *testing.T) {
	rows := numbered(3)
	path := putFile(t, newPath(t), "\ufeff"+rows[0]+"\n"+rows[1][:9])
	additions := []string{rows[1][9:] + "\n\n" + edited(rows[2]), "\n{\"torn"}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []string
	each := func(l *Line) error {
		seen = append(seen, fmt.Sprint(l.Number, " ", l.Status))
		return nil
	}
	step := 0
	err := Follow(ctx, path, Options{Each: each}, func() error {
		seen = append(seen, "end")
		switch step++; step {
		case 1, 2:
			putFile(t, path, contentOf(t, path)+additions[step-1])
		case 3:
			appendRow(t, NewWriter(path), "{}")
		default:
			cancel()
		}
		return nil
	})
	want := []string{"1 intact", "end", "2 intact", "end", "4 broken", "end", "5 intact", "6 intact", "end"}
	if !errors.Is(err, context.Canceled) || !slices.Equal(seen[:min(len(seen), len(want))], want) {
		t.Errorf("got %v after %q", err, seen)
	}
}

func TestFollowStops(t *testing.T) {
	text, stop := joinLines(numbered(2)...), errors.New("stop")
	for name, c := range map[string]struct {
		change func(path string) error
		want   error
	}{
		"cut":      {func(path string) error { return os.Truncate(path, 5) }, ErrReplaced},
		"removed":  {os.Remove, ErrReplaced},
		"replaced": {func(path string) error { return os.Rename(putFile(t, path+".new", text+text), path) }, ErrReplaced},
		"told to":  {func(string) error { return stop }, stop},
	} {
		path, calls := putFile(t, newPath(t), text), 0
		err := Follow(t.Context(), path, Options{}, func() error {
			if calls++; calls > 1 {
				return errors.New("went on")
			}
			return c.change(path)
		})
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for path, want := range map[string]error{
		newPath(t): fs.ErrNotExist,
		putFile(t, newPath(t), asUTF16(text, binary.LittleEndian)): lines.ErrUTF16,
	} {
		if err := Follow(t.Context(), path, Options{}, func() error { return stop }); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
