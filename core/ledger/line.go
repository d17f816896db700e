package ledger

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A Status is the standing of one line.
type Status uint8

const (
	// Broken marks a break.
	Broken Status = iota
	// Intact marks a row that links to the one before.
	Intact
	// Prechain marks a row from before the chain began, which nothing covers.
	Prechain
	// Inexact marks a row that links, but has a float with digits that the hash
	// does not cover.
	Inexact
	// Torn marks the unfinished row that a crash left at the end.
	Torn
	// Declared marks a break that a declaration explains. Only [Report.Settle]
	// gives it, since the declaration comes later in the ledger.
	Declared
)

// String returns a lower-case word for s.
func (s Status) String() string {
	return [...]string{"broken", "intact", "prechain", "inexact", "torn", "declared"}[s]
}

// A Line is one non-blank line of a ledger, as [Options.Each] gets it. It and
// its slices are valid only during that call, unless copied with [Line.CopyTo].
type Line struct {
	Number int64  // from 1, counting blank lines too
	Row    int64  // from 1; 0 if the line is not a JSON object
	Text   []byte // trimmed
	Chain  []byte // as the row states it
	Status Status
	// Words names the fault of a Broken line, such as "chain mismatch", or is
	// the reason given for a Declared one.
	Words string
	// Selected is the answer of [Options.Select]. It is true for every row if
	// there is no Select, and false for a line that is not a row.
	Selected bool

	doc    *canon.Doc
	parsed bool
}

// Value returns the line's JSON, which is absent if it does not parse.
func (l *Line) Value() canon.Value {
	if l.doc == nil {
		l.doc = new(canon.Doc)
	}
	if !l.parsed {
		_ = l.doc.Parse(l.Text)
		l.parsed = true
	}
	return l.doc.Root()
}

// CopyTo makes dst a copy of l that stays valid, reusing dst's space.
func (l *Line) CopyTo(dst *Line) {
	text, chain := append(dst.Text[:0], l.Text...), append(dst.Chain[:0], l.Chain...)
	*dst = *l
	dst.Text, dst.Chain, dst.doc, dst.parsed = text, chain, nil, false
}

// A Break is a line that does not fit the chain.
type Break struct {
	Line  int64 // 0 if the ledger could not be read at all
	Words string
}

// String returns the break as a report spells it: "line 2: chain mismatch".
func (b Break) String() string {
	if b.Line == 0 {
		return b.Words
	}
	return fmt.Sprintf("line %d: %s", b.Line, b.Words)
}

// MarshalText returns [Break.String].
func (b Break) MarshalText() ([]byte, error) { return []byte(b.String()), nil }
