package reconcile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// damage sorts the lines of a tape that are not intact. Some are grounds for a
// finding; others, which JSON readers disagree on, only for a gap.
type damage struct {
	first      int64  // the first line that a strict check rejects
	broken     bool   // by more than a torn tail or an inexact number
	unreadable string // why, for the first such line
	padded     string // likewise

	afterPadded bool
	doc         canon.Doc
}

func (d *damage) note(line *ledger.Line) {
	// The verifier took no chain from a padded row, so the next cannot link.
	unlinked := d.afterPadded && len(line.Chain) > 0
	if d.afterPadded = false; line.Status == ledger.Intact {
		return
	}
	if line.Row == 0 && d.unreadable == "" {
		switch err := d.doc.Parse(line.Text); {
		case err == nil:
		case errors.Is(err, canon.ErrTooDeep):
			d.unreadable = fmt.Sprintf("line %d is %v [nesting_too_deep]", line.Number, err)
		case d.isPadded(line.Text):
			if d.afterPadded = true; d.padded == "" {
				d.padded = fmt.Sprintf("line %d is padded with white space that JSON does not allow [whitespace_outside_json]", line.Number)
			}
			return
		case repeatsKey(line.Text):
			d.unreadable = fmt.Sprintf("line %d repeats a key, and then stops being JSON [duplicate_key_unparseable]", line.Number)
		}
	}
	if unlinked {
		return
	}
	if d.first == 0 {
		d.first = line.Number
	}
	d.broken = d.broken || line.Status != ledger.Torn && line.Status != ledger.Inexact
}

// isPadded reports whether text, which does not parse, is a row inside white
// space. That includes the four separators that Python counts as such.
func (d *damage) isPadded(text []byte) bool {
	inner := bytes.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f })
	return len(inner) < len(text) && d.doc.Parse(inner) == nil && d.doc.Root().Kind() == canon.Object
}

// repeatsKey reports whether an object has a key twice before text stops being
// JSON. Package canon tells nothing of a text that does not parse.
func repeatsKey(text []byte) bool {
	type container struct {
		keys  map[string]bool // nil in an array
		items int             // keys and values
	}
	open := []container{{}}
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	for len(open) <= canon.MaxDepth+1 {
		token, err := tokens.Token()
		if err != nil {
			break
		}
		in := &open[len(open)-1]
		if key, ok := token.(string); ok && in.keys != nil && in.items%2 == 0 {
			if in.keys[key] {
				return true
			}
			in.keys[key] = true
		}
		in.items++
		switch token {
		case json.Delim('{'):
			open = append(open, container{keys: map[string]bool{}})
		case json.Delim('['):
			open = append(open, container{})
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
		}
	}
	return false
}
