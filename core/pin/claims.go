package pin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// sides are those of a tape, as package seam spells them.
var sides = []string{"agent", "tool"}

// A Claim is a pin for one of two tapes, which need not say for which.
type Claim struct {
	Rows      int64
	Chain     string  // of row Rows, in either case
	Namespace *string // nil if it names none
	Side      string  // "agent", "tool" or empty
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
}

// ReadClaims reads a file that holds one of:
//
//   - a pin: an object with "rows" and "chain", and perhaps "namespace" and "side"
//   - an array of pins
//   - {"agent": pin, "tool": pin}, with either key or both
//   - {"ok": true, "pin": pin}, as "arcaeon pin" prints
//   - a pin file, as [Take] writes
//
// A pin that states a "self" must match it. As with [ReadFile], read the pins
// before the tapes.
func ReadClaims(path string) *Claims {
	c := &Claims{Name: path}
	err := withContent(path, func(r io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(lines.Decode(r), canon.MaxSize+1))
		if err != nil {
			return err
		}
		return c.parse(text)
	})
	if err != nil {
		c.Pins, c.Gap = nil, verdict.FileGap(lookedFor, path, err)
	}
	return c
}

func (c *Claims) parse(text []byte) error {
	doc, err := canon.Parse(text)
	if errors.Is(err, canon.ErrTooLarge) {
		return err
	} else if err != nil {
		return c.addFile(Read(bytes.NewReader(text), c.Name))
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
			if err := c.add(item, ""); err != nil {
				return err
			}
		}
	case slices.ContainsFunc(sides, has):
		for _, side := range sides {
			if !has(side) {
				continue
			}
			if err := c.add(root.Get(side), side); err != nil {
				return err
			}
		}
	default:
		return errors.New(`it holds no pin; give a pin file, or JSON such as {"rows": 3, "chain": "..."}`)
	}
	return nil
}

// add appends a pin. A side that is given outranks the pin's own.
func (c *Claims) add(record canon.Value, side string) error {
	rows, chain, namespace := record.Get("rows"), record.Get("chain"), record.Get("namespace")
	p := Claim{Rows: rowCount(rows), Chain: chain.Text(), Side: side}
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
	case !slices.Contains(sides, p.Side) && !record.Get("side").Unset():
		return c.fault(`has a "side" that is neither "agent" nor "tool"`)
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
		if p.Rows < 0 || p.Chain == "" {
			return c.fault(incomplete)
		}
		c.Pins = append(c.Pins, Claim{Rows: p.Rows, Chain: p.Chain, Namespace: new(p.Namespace)})
	}
	return nil
}

const incomplete = `needs a whole number of "rows" and a string "chain"`

// fault describes the pin that was to be added next.
func (c *Claims) fault(words string) error { return fmt.Errorf("pin %d %s", len(c.Pins)+1, words) }
