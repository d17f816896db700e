package pin

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const lookedFor = "a pin to hold the ledger against"

// A File is the content of a pin file, up to its first fault.
type File struct {
	Name string
	// Pins are in file order. Rows is -1 in one whose "rows" is no whole number.
	Pins []Pin
	// Gap is set if the file is absent, cannot be read, has a line that is no
	// pin, or fails its own chain. No pin in it can then be relied on.
	Gap *verdict.Gap

	last         string            // the digest of the last pin
	records      map[string][]byte // each namespace's last pin, as it is spelled
	chained      bool
	unterminated bool
	malformed    int64 // the first line with a pin's keys, but unusable values
}

// ReadFile reads a pin file, which may be in use. Read it before the ledger:
// a pin taken in between would seem to be ahead of the ledger.
func ReadFile(path string) (f *File) {
	err := disk.WithContent(path, func(r io.Reader) error {
		f = Read(r, path)
		return nil
	})
	if err != nil {
		return unusable(path, err)
	}
	return f
}

func unusable(name string, err error) *File {
	return &File{Name: name, Gap: verdict.FileGap(lookedFor, name, err)}
}

// Read reads a pin file from r. name is how reports refer to it.
func Read(r io.Reader, name string) *File {
	f := &File{Name: name, last: genesis, records: map[string][]byte{}}
	var (
		source        = lines.Reader{From: lines.Decode(r)}
		doc           canon.Doc
		block, buffer []byte
		number        int64
		err           error
	)
	for err == nil {
		if block, err = source.Next(block); err != nil {
			break
		}
		f.unterminated = block[len(block)-1] != '\n'
		number, err = lines.Each(block, number, func(number int64, line []byte) error {
			fault := parsePin(&doc, line)
			if fault == "" {
				var self string
				self, buffer = digest(buffer, doc.Root())
				fault = f.add(number, doc.Root(), self)
			}
			if fault == "" {
				return nil
			}
			return fmt.Errorf("line %d: %s; check the path, or restore the pin file from a copy", number, fault)
		})
	}
	if errors.Is(err, lines.ErrTooLong) {
		err = fmt.Errorf("line %d is %w", number+1, err)
	}
	if !errors.Is(err, io.EOF) {
		f.Gap = verdict.FileGap(lookedFor, name, err)
	}
	return f
}

// parsePin parses a line, and says why it is no pin, if it is not.
func parsePin(doc *canon.Doc, line []byte) (fault string) {
	switch err := doc.Parse(line); {
	case errors.Is(err, canon.ErrTooDeep):
		return "nested too deeply"
	case err != nil:
		return "unparseable"
	case doc.Root().Kind() != canon.Object:
		return "not a JSON object"
	case doc.Flaws()&canon.InvalidUTF8 != 0:
		return "invalid UTF-8"
	case doc.Flaws()&canon.DuplicateKey != 0:
		return fmt.Sprintf("duplicate key %.80q", doc.RepeatedKey())
	}
	for _, key := range []string{"namespace", "rows", "chain"} {
		if doc.Root().Get(key).Kind() == canon.Absent {
			return fmt.Sprintf("not a pin, as it has no %q", key)
		}
	}
	return ""
}

// add appends a record whose digest is self, or says how it breaks the file's chain.
func (f *File) add(number int64, record canon.Value, self string) (fault string) {
	p := Pin{
		Namespace: record.Get("namespace").Text(), Rows: rowCount(record.Get("rows")),
		Chain: record.Get("chain").Text(), AsOf: record.Get("as_of").Text(),
	}
	if received := record.Get("received_at"); received.Kind() == canon.String {
		p.ReceivedAt = new(received.Text())
	}
	switch prev, stated := record.Get("prev"), record.Get("self"); {
	case prev.Unset() && f.chained:
		return "unchained pin after the chain began"
	case prev.Unset():
	case prev.Text() != f.last:
		return "pin chain mismatch"
	case stated.Unset():
		return "chained pin missing its self-digest"
	case stated.Text() != self:
		return "pin content does not match its own digest"
	default:
		p.Prev, p.Self, f.chained = f.last, self, true
	}
	if f.malformed == 0 && !p.wellFormed() {
		f.malformed = number
	}
	f.records[p.Namespace] = append(f.records[p.Namespace][:0], record.Raw()...)
	f.Pins, f.last = append(f.Pins, p), self
	return ""
}

func rowCount(v canon.Value) int64 {
	if n, ok := v.Int(); ok {
		return max(n, -1)
	}
	if digits := string(v.Raw()); strings.Trim(digits, "0123456789") == "" {
		return math.MaxInt64 // more than any ledger has
	}
	return -1
}

// in returns the pins of one namespace.
func (f *File) in(namespace string) []Pin {
	var pins []Pin
	for _, p := range f.Pins {
		if p.Namespace == namespace {
			pins = append(pins, p)
		}
	}
	return pins
}

// keeping returns opts, set to keep the chains that pins are compared with.
func keeping(opts ledger.Options, pins []Pin) ledger.Options {
	opts.Keep = opts.Keep[:len(opts.Keep):len(opts.Keep)]
	for _, p := range pins {
		opts.Keep = append(opts.Keep, p.Rows)
	}
	return opts
}
