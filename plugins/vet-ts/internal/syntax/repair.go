package syntax

import "time"

// Recovery from errors can take tree-sitter minutes, so a parse is stopped once
// it has had several times the processor time that any valid code needs.
const (
	timePerFile = 500 * time.Millisecond
	timePerByte = 3 * time.Microsecond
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
	best := g.attempt(m)
	if !best.root.Exists() {
		return g.parsePieces(m, Node{})
	}
	if best.harm == 0 {
		return best.root
	}
	rare := m.clone()
	rare.rare(g)
	best.try(g, rare)
	if g == JavaScript { // TSX also has "using", and most of Flow's types
		best.try(TSX, best.mask)
	} else if plain := newMask(text); !plain.equal(m) { // in case a rule has misled
		best.try(g, plain)
	}
	// A small fault can still join a statement to the next, so pieces are favoured.
	const favour = longestHole
	if best.harm > 0 {
		if pieces := best.grammar.parsePieces(best.mask, best.root); pieces.harm() <= best.harm+favour {
			return pieces
		}
	}
	if best.root.Type() == Error {
		root := best.grammar.newRoot(text)
		root.adopt(best.root, 0, 0)
		return root
	}
	return best.root
}

// An attempt is one parse of a whole file.
type attempt struct {
	grammar *Grammar
	mask    *mask
	root    Node
	harm    int
}

func (g *Grammar) attempt(m *mask) attempt {
	root := g.parse(m.source, m.bytes, timePerFile+timeFor(m.source))
	return attempt{g, m, root, root.harm()}
}

// try replaces a with another attempt, if that does less harm.
func (a *attempt) try(g *Grammar, m *mask) {
	if a.harm == 0 || g == a.grammar && m.equal(a.mask) {
		return
	}
	if other := g.attempt(m); other.root.Exists() && other.harm < a.harm {
		*a = other
	}
}
