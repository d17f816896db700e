package pin

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Claim is a pin for one of two tapes, which need not say for which.
type Claim struct {
	Rows      int64
	Chain     string  // of row Rows, in either case
	Namespace *string // nil if it names none
	Side      string  // one of the two sides, or empty
	At        string  // its "received_at", else its "as_of", else empty
}

// Claims are the pins that were given for a pair of tapes.
type Claims struct {
	Name string
	Pins []Claim // empty if Gap is set
	// Shared is true for a pin file of several lines, which may also hold the
	// pins of other ledgers.
	Shared bool
	// Gap is set if the file is absent or has any fault.
	Gap *verdict.Gap
	// Sound holds, if Gap is set, the listed pins that have no fault of their own.
	Sound []Claim

	sides []string
	seen  int // pins, faulty ones included
}

// ReadClaims reads a file that holds one of:
//
//   - a pin: an object with "rows" and "chain", and perhaps "namespace" and "side"
//   - an array of pins, or one on each line
//   - {"agent": pin, "tool": pin}, with either key or both
//   - {"ok": true, "pin": pin}, as "arcaeon pin" prints
//   - a pin file, as [Take] writes
//
// A pin that states a "self" must match it. As with [ReadFile], read the pins
// before the tapes.
func ReadClaims(path string) *Claims { return ReadClaimsOf(path, "agent", "tool") }

// ReadClaimsOf is [ReadClaims] for tapes whose sides have other names.
func ReadClaimsOf(path, side, otherSide string) *Claims {
	c := &Claims{Name: path, sides: []string{side, otherSide}}
	err := c.read(path)
	if errors.Is(err, lines.ErrTooLarge) {
		err = fmt.Errorf("it is %w; check the path", canon.ErrTooLarge)
	}
	if err != nil {
		c.Sound, c.Pins, c.Gap = c.Pins, nil, verdict.FileGap(lookedFor, path, err)
	}
	return c
}

func (c *Claims) read(path string) error {
	if lines.FileExceeds(path, canon.MaxSize) { // before a snapshot reads its last line
		return lines.ErrTooLarge
	}
	return disk.WithContent(path, func(r io.Reader) error {
		text, err := lines.ReadAll(r, canon.MaxSize)
		if err != nil {
			return err
		}
		return c.parse(text)
	})
}

func (c *Claims) parse(text []byte) error {
	doc, err := canon.Parse(text)
	if errors.Is(err, canon.ErrTooLarge) {
		return err
	} else if err != nil {
		return c.addLines(text)
	}
	if err := doc.Refuse(canon.InvalidUTF8 | canon.DuplicateKey); err != nil {
		return err
	}
	root := doc.Root()
	has := func(key string) bool { return root.Get(key).Kind() != canon.Absent }
	switch {
	case has("rows") || has("chain"):
		return c.add(root, "")
	case has("pin") && string(root.Get("ok").Raw()) == "true":
		return c.add(root.Get("pin"), "")
	case root.Kind() == canon.Array:
		for item := range root.Items() {
			err = cmp.Or(err, c.add(item, ""))
		}
	case slices.ContainsFunc(c.sides, has):
		for _, side := range c.sides {
			if has(side) {
				err = cmp.Or(err, c.add(root.Get(side), side))
			}
		}
	default:
		return errors.New(`it holds no pin; give a pin file, or JSON such as {"rows": 3, "chain": "..."}`)
	}
	return err
}

// addLines reads a pin file or, if no line is chained to another, a list of pins.
func (c *Claims) addLines(text []byte) (fault error) {
	var doc canon.Doc
	list := Claims{sides: c.sides}
	for _, err := range doc.Lines(text) {
		if err != nil || doc.Refuse(canon.InvalidUTF8|canon.DuplicateKey) != nil || !doc.Root().Get("prev").Unset() {
			list.seen = 0
			break
		}
		fault = cmp.Or(fault, list.add(doc.Root(), ""))
	}
	if list.seen == 0 {
		return c.addFile(Read(bytes.NewReader(text), c.Name))
	}
	c.Pins = list.Pins
	c.Shared = !slices.ContainsFunc(c.Pins, func(p Claim) bool { return p.Namespace == nil })
	return fault
}

// add appends a pin. A side that is given outranks the pin's own.
func (c *Claims) add(record canon.Value, side string) error {
	rows, chain, namespace := record.Get("rows"), record.Get("chain"), record.Get("namespace")
	p := Claim{Rows: rowCount(rows), Chain: chain.Text(), Side: side}
	p.At = cmp.Or(record.Get("received_at").Text(), record.Get("as_of").Text())
	c.seen++
	if side == "" {
		p.Side = record.Get("side").Text()
	}
	if namespace.Kind() == canon.String {
		p.Namespace = new(namespace.Text())
	}
	switch {
	case rows.Kind() != canon.Number || p.Rows < 0 || chain.Kind() != canon.String:
		return c.fault(incomplete)
	case p.Namespace == nil && !namespace.Unset():
		return c.fault(`has a "namespace" that is not a string`)
	case !slices.Contains(c.sides, p.Side) && !record.Get("side").Unset():
		return c.fault(fmt.Sprintf(`has a "side" that is neither %q nor %q`, c.sides[0], c.sides[1]))
	}
	if stated := record.Get("self"); !stated.Unset() {
		if self, _ := digest(nil, record); stated.Text() != self {
			return c.fault("does not match its own digest; restore it from a copy")
		}
	}
	c.Pins = append(c.Pins, p)
	return nil
}

func (c *Claims) addFile(f *File) error {
	if f.Gap != nil {
		return errors.New(f.Gap.Detail)
	}
	if len(f.Pins) == 0 {
		return errors.New("it is blank")
	}
	c.Shared = true
	for _, p := range f.Pins {
		if c.seen++; p.Rows < 0 || p.Chain == "" {
			return c.fault(incomplete)
		}
		claim := Claim{Rows: p.Rows, Chain: p.Chain, Namespace: new(p.Namespace), At: p.AsOf}
		if p.ReceivedAt != nil {
			claim.At = cmp.Or(*p.ReceivedAt, p.AsOf)
		}
		c.Pins = append(c.Pins, claim)
	}
	return nil
}

const incomplete = `needs a whole number of "rows" and a string "chain"`

// fault describes the pin that was seen last.
func (c *Claims) fault(words string) error { return fmt.Errorf("pin %d %s", c.seen, words) }
