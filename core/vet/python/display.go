package python

import (
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// maxBrackets is CPython's limit too.
const maxBrackets = 200

// display parses what starts with a bracket.
func (p *parser) display() (n *tree.Node) {
	if p.brackets > maxBrackets {
		panic(syntaxError("it nests more than " + strconv.Itoa(maxBrackets) + " brackets deep"))
	}
	switch p.tok {
	case tLParen:
		return p.parenthesised()
	case tLBracket:
		return p.list()
	}
	return p.braced()
}

// parenthesised parses a group, a tuple or a generator.
func (p *parser) parenthesised() (n *tree.Node) {
	line := p.line
	switch p.next(); p.tok {
	case tRParen:
		n = p.node(tree.List, line)
	case tYield:
		n = p.value()
	default:
		switch n = p.element(); {
		case p.tok == tComma || p.atFor():
			n = p.elements(line, n, tRParen)
		case n.Kind == tree.Spread:
			p.expected(`"," after a starred expression`)
		}
	}
	p.expect(tRParen, `"," or ")"`)
	return n
}

func (p *parser) list() (n *tree.Node) {
	line := p.line
	if p.next(); p.tok == tRBracket {
		n = p.node(tree.List, line)
	} else {
		n = p.elements(line, p.element(), tRBracket)
	}
	p.expect(tRBracket, `"," or "]"`)
	return n
}

// braced parses a dict or a set.
func (p *parser) braced() (n *tree.Node) {
	line := p.line
	switch p.next(); p.tok {
	case tRBrace:
		n = p.node(tree.Object, line)
	case tPower:
		n = p.entries(line, p.entry())
	default:
		first := p.tok
		n = p.element()
		if p.tok == tColon && n.Kind != tree.Spread && (n.Kind != tree.Assign || first != tName) {
			n = p.entries(line, p.pair(n))
		} else {
			n = p.notTarget(p.elements(line, n, tRBrace))
		}
	}
	p.expect(tRBrace, `"," or "}"`)
	return n
}

// elements parses the rest of a tuple, list or set, or of a comprehension.
func (p *parser) elements(line int32, first *tree.Node, end token) *tree.Node {
	if p.atFor() {
		return p.comprehension(line, first)
	}
	return p.sequence(line, first, end, (*parser).element)
}

// entries parses the rest of a dict, or of its comprehension.
func (p *parser) entries(line int32, first *tree.Node) *tree.Node {
	if p.atFor() {
		return p.comprehension(line, first)
	}
	n := p.sequence(line, first, tRBrace, (*parser).entry)
	n.Kind = tree.Object
	return n
}

func (p *parser) entry() *tree.Node {
	if line := p.line; p.accept(tPower) {
		return flagged(tree.Keys, p.node(tree.Spread, line, p.binary(bindsPipe)))
	}
	return p.pair(p.expression())
}

func (p *parser) pair(key *tree.Node) *tree.Node {
	p.expect(tColon, `":"`)
	return p.node(tree.Pair, key.Line, key, p.expression())
}

func (p *parser) atFor() bool { return p.tok == tFor || p.tok == tAsync }

func (p *parser) comprehension(line int32, element *tree.Node) *tree.Node {
	if element.Kind == tree.Spread {
		p.fail("a comprehension cannot unpack its element")
	}
	return p.node(tree.Comprehension, line, p.clauses(element))
}

// clauses parses the fors and ifs of a comprehension, each around the next.
func (p *parser) clauses(element *tree.Node) *tree.Node {
	line := p.line
	kind, target := tree.If, (*tree.Node)(nil)
	switch {
	case p.atFor():
		p.accept(tAsync)
		kind, target = tree.Each, p.loopTarget()
	case !p.accept(tIf):
		return p.node(tree.Yield, element.Line, element)
	}
	p.enter()
	subject := p.binary(bindsOr)
	body := p.node(tree.Block, line, p.clauses(element))
	p.depth--
	if kind == tree.If {
		return p.node(kind, line, subject, body)
	}
	return p.node(kind, line, target, subject, body)
}

// loopTarget parses "for TARGET in".
func (p *parser) loopTarget() *tree.Node {
	p.expect(tFor, `"for"`)
	target := p.tuple((*parser).target)
	p.expect(tIn, `"in"`)
	return target
}
