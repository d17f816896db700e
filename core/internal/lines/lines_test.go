package lines

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var errFault = errors.New("disk fault")

func TestDecode(t *testing.T) {
	for input, want := range map[string]string{
		"":                           "",
		"a\xff":                      "a\xff",
		"\ufeff":                     "",
		"\ufeffa\xff\ufeff":          "a\xff\ufeff",
		"\xef\xbb":                   "\xef\xbb",
		"\xf0\x9f\x98\x80":           "😀",
		"\xff\xfe\xe9\x00\n\x00":     "é\n",
		"\xfe\xff\xd8\x3d\xde\x00":   "😀",
		"\xff\xfe\xff\xfea\x00b\x00": "\ufeffab",
	} {
		for _, r := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
			if got, err := io.ReadAll(Decode(r)); err != nil || string(got) != want {
				t.Errorf("%q: got %q, %v, want %q", input, got, err, want)
			}
		}
	}
	if _, err := io.ReadAll(Decode(iotest.ErrReader(errFault))); !errors.Is(err, errFault) {
		t.Errorf("got %v", err)
	}
}

func TestTrim(t *testing.T) {
	for line, want := range map[string]string{"": "", " \t\r": "", "\r a b\t ": "a b", "\x00a\f": "\x00a\f", "\u00a0a\n": "\u00a0a\n"} {
		if got := Trim([]byte(line)); string(got) != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func readBlocks(r *Reader) (blocks []string, err error) {
	var block []byte
	for {
		if block, err = r.Next(block); err != nil {
			return blocks, err
		}
		blocks = append(blocks, string(block))
	}
}

func TestBlocksAreWholeLines(t *testing.T) {
	short, long := strings.Repeat("a short line\n", BlockSize/5), strings.Repeat("x", 2*BlockSize+1)
	for i, text := range []string{"", "\n", "a", "a\nb", short, short + long + "\n" + short + "end", long, long[:BlockSize-1] + "\n"} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.DataErrReader} {
			for _, eager := range []bool{false, true} {
				r := &Reader{From: wrap(strings.NewReader(text)), Eager: eager}
				blocks, err := readBlocks(r)
				if !errors.Is(err, io.EOF) || !r.Done() || strings.Join(blocks, "") != text {
					t.Fatalf("text %d, eager %v: the blocks do not add up (%v)", i, eager, err)
				}
				for n, block := range blocks {
					if block == "" || n < len(blocks)-1 && !strings.HasSuffix(block, "\n") || text == short && len(block) > 2*BlockSize {
						t.Errorf("text %d, eager %v: block %d has %d bytes, or ends mid-line", i, eager, n, len(block))
					}
				}
			}
		}
	}
}

func TestOnlyAnEagerReaderReturnsEarly(t *testing.T) {
	for eager, want := range map[bool][]string{true: {"a\n", "b\n"}, false: {"a\nb\n"}} {
		source := io.MultiReader(strings.NewReader("a\nb"), strings.NewReader("\ncut short"), iotest.ErrReader(errFault))
		if got, err := readBlocks(&Reader{From: source, Eager: eager}); !slices.Equal(got, want) || !errors.Is(err, errFault) {
			t.Errorf("eager %v: got %q, %v", eager, got, err)
		}
	}
}

// untouched reads as whatever the buffer holds, which in a new one is zeros.
type untouched struct{}

func (untouched) Read(p []byte) (int, error) { return len(p), nil }

func TestLineLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads lines of 256 MiB")
	}
	buffer := make([]byte, MaxLine+BlockSize)
	for _, c := range []struct {
		size int64
		end  string
		want error
	}{
		{MaxLine, "", nil},
		{MaxLine + 1, "", ErrTooLong},
		{MaxLine, "\n", nil},
		{MaxLine, "x\n", ErrTooLong},
	} {
		r := Reader{From: io.MultiReader(io.LimitReader(untouched{}, c.size), strings.NewReader(c.end))}
		if block, err := r.Next(buffer); !errors.Is(err, c.want) || err == nil && len(block) != MaxLine+len(c.end) {
			t.Errorf("%d bytes and %q: got %d bytes, %v", c.size, c.end, len(block), err)
		}
	}
}

func TestEach(t *testing.T) {
	for stopAt, want := range map[string]string{"": "[11 a 14 b 15 c] 15 <nil>", "b": "[11 a 14 b] 14 disk fault"} {
		var seen []string
		last, err := Each([]byte("a\r\n\n \t\n b\nc"), 10, func(number int64, line []byte) error {
			if seen = append(seen, fmt.Sprintf("%d %s", number, line)); string(line) == stopAt {
				return errFault
			}
			return nil
		})
		if got := fmt.Sprint(seen, last, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
