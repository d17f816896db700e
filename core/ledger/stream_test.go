package ledger

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestStreamAnswersEachLineAtOnce(t *testing.T) {
	path := newPath(t)
	r, input := io.Pipe()
	answers, result := make(chan []string), make(chan error, 1)
	go func() {
		result <- NewWriter(path).Stream(r, func(chains []string) error {
			answers <- slices.Clone(chains)
			return nil
		})
	}()
	// The start of the next line must not hold back the answer either.
	for i, text := range []string{"{}\n", "\n{\"a\": 1}\r\n{\"a", "\": 2}\n"} {
		_, err := io.WriteString(input, text)
		must(t, err)
		if got, want := <-answers, chainsIn(t, path)[i:]; !slices.Equal(got, want) {
			t.Errorf("answered %v, wrote %v", got, want)
		}
	}
	must(t, input.Close())
	must(t, <-result)
	wantIntact(t, VerifyFile(path, Options{}), 3)
}

func TestStreamKeepsTheRowsBeforeAFault(t *testing.T) {
	many := strings.Repeat(`{"a": "`+strings.Repeat("x", 1000)+`"}`+"\n", 800)
	for name, c := range map[string]struct {
		input io.Reader
		rows  int
		fault string
	}{
		"no final LF":       {strings.NewReader("{}\n{}"), 2, ""},
		"UTF-16":            {strings.NewReader(asUTF16("{}\r\n{}\r\n", binary.LittleEndian)), 2, ""},
		"bad line":          {strings.NewReader("{}\n\n{}\n[]\n{}\n"), 2, "line 4: "},
		"after many blocks": {strings.NewReader(many + "junk\n" + many), 800, "line 801: "},
		"read fails":        {io.MultiReader(strings.NewReader("{}\n{}"), iotest.ErrReader(errors.New("gone"))), 1, "gone"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			var reported []string
			err := NewWriter(path).Stream(c.input, func(chains []string) error {
				reported = append(reported, chains...)
				return nil
			})
			if (err == nil) != (c.fault == "") || err != nil && !strings.HasPrefix(err.Error(), c.fault) ||
				isError[*RowError](err) != strings.HasPrefix(c.fault, "line") {
				t.Errorf("got %v, want %q", err, c.fault)
			}
			if wantIntact(t, VerifyFile(path, Options{}), c.rows); !slices.Equal(reported, chainsIn(t, path)) {
				t.Error("the chains reported are not those written")
			}
		})
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("in Read") }

func TestStreamPassesOnFailures(t *testing.T) {
	stop := errors.New("stop")
	written := func([]string) error { return stop }
	w := NewWriter(newPath(t))
	if err := w.Stream(strings.NewReader("\n"), written); err != nil {
		t.Errorf("no rows: got %v", err)
	}
	if err := w.Stream(strings.NewReader("{}\n"), written); !errors.Is(err, stop) {
		t.Errorf("failing callback: got %v", err)
	}
	if err := NewWriter(t.TempDir()).Stream(strings.NewReader("{}\n"), written); !errors.Is(err, ErrNotRegular) {
		t.Errorf("failing write: got %v", err)
	}
	if got := panicOf(func() { must(t, w.Stream(panickingReader{}, written)) }); got != "in Read" {
		t.Errorf("panicking reader: recovered %v", got)
	}
}
