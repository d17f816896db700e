package ledger

import (
	"bytes"
	"errors"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// A finding is what one line shows when it is checked alone.
type finding uint8

const (
	// Rows with a chain.
	linked finding = iota
	mismatch
	duplicateKey
	invalidUTF8
	nonStringChain
	// A row without.
	unchained
	// Lines that are not rows.
	notObject
	unparseable
	tooDeep
)

func (f finding) isRow() bool     { return f <= unchained }
func (f finding) isChained() bool { return f < unchained }

var findingWords = [...]string{
	mismatch:       "chain mismatch",
	duplicateKey:   "duplicate key",
	invalidUTF8:    "invalid UTF-8",
	nonStringChain: "non-string chain value",
	unchained:      "unchained row after chain began",
	notObject:      "not a JSON object",
	unparseable:    "unparseable",
	tooDeep:        "nested too deeply",
}

// An entry is the result for one non-blank line of a chunk.
type entry struct {
	line       uint32 // counted from 1 in the chunk
	start, end uint32 // of the trimmed text
	chainEnd   uint32 // in chunk.chains, where the last entry's chain ended
	finding    finding
	inexact    bool
	declares   bool // may be a declaration
	selected   bool
}

// A chunk is a block of lines and their results. A row depends only on the
// chain stated by the row before, so chunks are checked in parallel.
type chunk struct {
	text []byte
	// assumed is the chain that the first chained row was checked against. It
	// is a guess, which the Verifier confirms once it knows.
	assumed []byte

	entries []entry
	chains  []byte
	lines   uint32
	torn    []byte // the torn tail that followed text, if any
	checked bool
}

// A checker checks lines. It holds one goroutine's scratch space.
type checker struct {
	doc   canon.Doc
	input []byte
}

func (k *checker) checkChunk(c *chunk, selects func(canon.Value) bool) {
	c.entries, c.chains, c.lines, c.torn = c.entries[:0], c.chains[:0], 0, nil
	if !bytes.HasSuffix(c.text, []byte("\n")) {
		last := bytes.LastIndexByte(c.text, '\n') + 1
		keep := last + k.tornAt(c.text[last:])
		c.text, c.torn = c.text[:keep], c.text[keep:]
	}
	prev, text := c.assumed, c.text
	for at := 0; at < len(text); {
		size := bytes.IndexByte(text[at:], '\n')
		if size < 0 {
			size = len(text) - at
		}
		start, end := lines.Bounds(text, at, at+size)
		at += size + 1
		c.lines++
		if start == end {
			continue
		}
		before := len(c.chains)
		var found finding
		found, c.chains = k.checkLine(text[start:end], prev, c.chains)
		if found.isChained() {
			prev = c.chains[before:]
		}
		c.entries = append(c.entries, entry{})
		e := &c.entries[len(c.entries)-1]
		e.line, e.start, e.end, e.chainEnd, e.finding = c.lines, uint32(start), uint32(end), uint32(len(c.chains)), found
		if found.isRow() {
			e.inexact = k.doc.Flaws()&canon.InexactNumber != 0
			e.declares = end-start > shortestDeclaration && k.doc.Root().Get("orphan_line").Kind() == canon.Number
			e.selected = selects == nil || selects(k.doc.Root())
		}
	}
}

// read parses a line into k.doc, and says what kind of line it is. For a row
// whose chain is a string, that is linked, and checkLine goes on from there.
func (k *checker) read(line []byte) (found finding, chain canon.Value) {
	if err := k.doc.Parse(line); err != nil {
		if errors.Is(err, canon.ErrTooDeep) {
			return tooDeep, chain
		}
		return unparseable, chain
	}
	row := k.doc.Root()
	switch chain = row.Get(chainKey); {
	case chain.Kind() == canon.String:
		return linked, chain
	case row.Kind() != canon.Object:
		return notObject, chain
	case chain.Kind() == canon.Absent || chain.Kind() == canon.Null:
		return unchained, chain
	}
	return nonStringChain, chain
}

// checkLine checks a trimmed line against the chain before it, and appends the
// line's own chain to chains. It leaves prev and the body in k.input.
func (k *checker) checkLine(line, prev, chains []byte) (finding, []byte) {
	found, stated := k.read(line)
	switch flaws := k.doc.Flaws(); {
	case found != linked:
	case flaws&canon.InvalidUTF8 != 0:
		found = invalidUTF8
	case flaws&canon.DuplicateKey != 0:
		found = duplicateKey
	default:
		k.input = canon.Form{}.Append(append(k.input[:0], prev...), k.doc.Root(), stated)
		want := link(k.input)
		if raw := stated.Raw(); len(raw) == chainSize+2 && [chainSize]byte(raw[1:]) == want {
			return linked, append(chains, want[:]...)
		}
		// The chain may still be right, but spelled with escapes.
		if all := stated.AppendText(chains); bytes.Equal(all[len(chains):], want[:]) {
			return linked, all
		}
		found = mismatch
	}
	return found, stated.AppendText(chains)
}

// tornAt returns where the torn part of tail begins, or len(tail) if it has
// none. tail is what follows a file's last LF.
//
// A crash leaves the start of a row, zeros where data never reached the disk,
// or both. If zeros follow a complete row, that row counts as a line.
func (k *checker) tornAt(tail []byte) int {
	text := bytes.TrimRight(tail, "\x00 \t\r")
	zerosAfter := bytes.IndexByte(tail[len(text):], 0)
	if zerosAfter < 0 {
		text = bytes.TrimLeft(text, "\x00")
	}
	switch text = lines.Trim(text); {
	case len(text) == 0 && zerosAfter >= 0:
		return 0
	case len(text) == 0 || text[0] != '{':
		return len(tail)
	}
	err := k.doc.Parse(text)
	if syntax, ok := errors.AsType[*canon.SyntaxError](err); ok && syntax.Unfinished {
		return 0
	}
	if err == nil && zerosAfter >= 0 {
		return bytes.IndexByte(tail, 0)
	}
	return len(tail)
}
