package page

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

var part = regexp.MustCompile(`<script type="text/plain">([^<]*)</script>`)

func blank(t *testing.T) *Blank {
	t.Helper()
	b, err := Parse(signature + slot + "the end")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// roundTrip reads the data back with a decoder that is not ours.
func roundTrip(t *testing.T, name string, data []byte) {
	var out strings.Builder
	if err := blank(t).Write(t.Context(), &out, Contents{Ledger: &File{name, data}}); err != nil {
		t.Fatal(err)
	}
	page, got := out.String(), ""
	parts := part.FindAllStringSubmatch(page, -1)
	for _, p := range parts {
		text, err := url.PathUnescape(p[1])
		if got += text; err != nil {
			t.Fatal(err)
		}
	}
	if got != string(data) {
		t.Errorf("%.100q came back as %.100q", data, got)
	}
	if strings.Count(page, "<") != 3+2*len(parts) || strings.ContainsFunc(page, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }) {
		t.Errorf("markup or a fragile byte got into %.300q", page)
	}
	if !Is(strings.NewReader(page)) || !strings.HasSuffix(page, "the end") {
		t.Errorf("the frame is damaged: %.300q", page)
	}
}

func FuzzWrite(f *testing.F) {
	f.Add(`"><img src=x>`, []byte("</script><!--\r\n\x00\xff%41 é"))
	f.Add("", []byte{})
	f.Fuzz(roundTrip)
}

func TestWriteInParts(t *testing.T) {
	roundTrip(t, "lines", bytes.Repeat([]byte("é 100%\n"), partSize/6))
	roundTrip(t, "one line", bytes.Repeat([]byte("é"), partSize/2+1))
}

func TestInterruptedWriteFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := blank(t).Write(ctx, io.Discard, Contents{Ledger: &File{"a", []byte("{}")}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
