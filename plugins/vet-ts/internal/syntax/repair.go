package syntax

import (
	"strings"
	"time"
)

// Recovery from errors can take tree-sitter minutes, so a parse is stopped once
// it has had several times the processor time that any valid code needs.
const (
	timePerFile = 500 * time.Millisecond
	timePerByte = 2 * time.Microsecond
)

func timeFor(text string) time.Duration { return time.Duration(len(text)) * timePerByte }

// Parse returns the root of text. If there are faults it tries other ways to
// parse, and keeps the one that does least harm. What could not be parsed in time
// is an Error without children.
func (g *Grammar) Parse(text string) Node {
	m := newMask(text)
	if g != JavaScript {
		m.common()
	}
	limit := timePerFile + timeFor(text)
	best := g.parse(text, m.bytes, limit)
	if !best.Exists() {
		return g.parsePieces(m, best)
	}
	harm := best.harm()
	try := func(other *Grammar, parse func() Node) {
		if harm == 0 {
			return
		}
		if root := parse(); root.Exists() && root.harm() < harm {
			g, best, harm = other, root, root.harm()
		}
	}
	try(g, func() Node {
		masked := m.clone()
		if masked.rare(g); string(masked.bytes) == string(m.bytes) {
			return Node{}
		}
		root := g.parse(text, masked.bytes, limit)
		if root.Exists() && root.harm() <= harm {
			m = masked
		}
		return root
	})
	if g == JavaScript { // TSX also has "using", and most of Flow's types
		try(TSX, func() Node { return TSX.parse(text, m.bytes, limit) })
	}
	try(g, func() Node { return g.parsePieces(m, best) })
	if best.Type() == Error {
		root := g.newRoot(text)
		root.adopt(best, 0, len(text), 0)
		return root
	}
	return best
}

// parsePieces parses the top-level statements apart, so that an error in one cannot
// spread. whole is the tree, if any, of the whole text.
func (g *Grammar) parsePieces(m *mask, whole Node) Node {
	stops := append(statementStarts(m.source, whole), len(m.source))
	if len(stops) == 1 && whole.Exists() {
		return Node{}
	}
	const shares = 25 // of timePerFile, which the pieces that are too slow use up
	root, spare, start, row := g.newRoot(m.source), shares, 0, 0
	for _, stop := range stops {
		text := m.source[start:stop]
		var piece Node
		if len(stops) > 1 {
			limit := timeFor(text) + time.Millisecond
			if spare > 0 {
				limit += timePerFile / shares
			}
			if piece = g.parse(text, m.bytes[start:stop], limit); !piece.Exists() {
				spare--
			}
		}
		root.adopt(piece, start, stop, row)
		start, row = stop, row+strings.Count(text, "\n")
	}
	return root
}

// statementStarts returns the offsets of the lines that start with a word, other
// than those within a sound node or after a line that plainly goes on.
func statementStarts(text string, whole Node) (starts []int) {
	from := 0
	search := func(stop int) {
		for ; from < stop; from++ {
			if from > 0 && text[from-1] == '\n' && isWord(text[from]) && !goesOn(text[:from], text[from:]) {
				starts = append(starts, from)
			}
		}
	}
	whole.Walk(func(n Node) bool {
		if !n.Damaged() {
			search(min(n.start()+1, len(text)))
			from = max(from, n.stop())
		}
		return n.Damaged()
	})
	search(len(text))
	return starts
}

func goesOn(before, after string) bool {
	for _, word := range []string{"else", "catch", "finally", "extends", "implements", "case "} {
		if strings.HasPrefix(after, word) {
			return true
		}
	}
	for _, word := range []string{"export ", "import ", "function ", "async function ", "class ", "const "} {
		if strings.HasPrefix(after, word) {
			return false
		}
	}
	before = strings.TrimRight(before, " \t\n")
	return before != "" && strings.IndexByte(",=([{+|&?:", before[len(before)-1]) >= 0
}
