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
	leaves  []hashedLeaf // one for each row, if they are wanted
	lines   uint32
	torn    []byte // the torn tail that followed text, if any
	checked bool
}

// A checker checks lines. It holds one goroutine's scratch space.
type checker struct {
	doc    canon.Doc
	hasher hasher
	input  []byte
	leaf   []byte
	digits [chainSize + SaltSize]byte
}

func (k *checker) checkChunk(c *chunk, opts *Options) {
	selects, wantLeaves := opts.Select, opts.Leaves != nil
	c.entries, c.chains, c.leaves, c.torn = c.entries[:0], c.chains[:0], c.leaves[:0], nil
	c.lines = uint32(bytes.Count(c.text, []byte("\n")))
	if !bytes.HasSuffix(c.text, []byte("\n")) {
		last := bytes.LastIndexByte(c.text, '\n') + 1
		keep := last + k.tornAt(c.text[last:])
		c.text, c.torn, c.lines = c.text[:keep], c.text[keep:], c.lines+1
	}

	// A row's hash is collected only after the next row has been parsed.
	prev, h, hashing := c.assumed, &k.hasher, -1
	var stated []byte
	collect := func() {
		if hashing >= 0 && !h.matches(stated) {
			c.entries[hashing].finding = mismatch
		}
	}
	for line, err := range k.doc.Lines(c.text) {
		found, chain := k.classify(err)
		before := len(c.chains)
		c.chains = chain.AppendText(c.chains)
		c.entries = append(c.entries, entry{})
		e := &c.entries[len(c.entries)-1]
		e.line, e.start, e.end = uint32(line.Number), uint32(line.Start), uint32(line.End)
		e.chainEnd, e.finding = uint32(len(c.chains)), found
		if !found.isRow() {
			continue
		}
		row := k.doc.Root()
		e.inexact = k.doc.Flaws()&canon.InexactNumber != 0
		e.declares = row.Len() >= declarationKeys && row.Get("orphan_line").Kind() == canon.Number
		e.selected = selects == nil || selects(row)
		if wantLeaves {
			if !k.hashLeaf(c, prev, c.chains[before:], chain) && found == linked {
				e.finding = mismatch
			}
		} else if found == linked {
			collect()
			h.input = appendInput(h.input[:0], prev, row, chain)
			h.start()
			hashing, stated = len(c.entries)-1, c.chains[before:]
		}
		if found.isChained() {
			prev = c.chains[before:]
		}
	}
	collect()
}

// classify gives the finding for the line in k.doc, whose parse gave err. A row
// for which only the hash remains to be checked is linked.
func (k *checker) classify(err error) (found finding, chain canon.Value) {
	if err != nil {
		if errors.Is(err, canon.ErrTooDeep) {
			return tooDeep, chain
		}
		return unparseable, chain
	}
	chain = k.doc.Root().Get(chainKey)
	switch kind, flaws := chain.Kind(), k.doc.Flaws(); {
	case kind == canon.Absent && k.doc.Root().Kind() != canon.Object:
		return notObject, chain
	case kind == canon.Absent || kind == canon.Null:
		return unchained, chain
	case kind != canon.String:
		return nonStringChain, chain
	case flaws&canon.InvalidUTF8 != 0:
		return invalidUTF8, chain
	case flaws&canon.DuplicateKey != 0:
		return duplicateKey, chain
	}
	return linked, chain
}

// appendInput appends what is hashed for a row: prev, then its body.
func appendInput(dst, prev []byte, row, chain canon.Value) []byte {
	return canon.Form{}.Append(append(dst, prev...), row, chain)
}

// recheck checks one line against prev, and leaves what it hashed in k.input.
func (k *checker) recheck(line, prev []byte) finding {
	found, chain := k.classify(k.doc.Parse(line))
	if found != linked {
		return found
	}
	k.input = appendInput(k.input[:0], prev, k.doc.Root(), chain)
	if want := link(k.input); string(want[:]) != chain.Text() {
		return mismatch
	}
	return linked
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
		text = bytes.TrimLeft(text, "\x00 \t\r")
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
