package python

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

// How tightly operators bind.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsNot
	bindsCompare
	bindsPipe
	bindsCaret
	bindsAmpersand
	bindsShift
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
)

var binding = [tokens]uint8{
	tOr: bindsOr, tAnd: bindsAnd, tCompare: bindsCompare, tIn: bindsCompare, tNot: bindsCompare, tIs: bindsCompare,
	tPipe: bindsPipe, tCaret: bindsCaret, tAmpersand: bindsAmpersand, tShift: bindsShift, tPlus: bindsSum,
	tMinus: bindsSum, tStar: bindsProduct, tSlash: bindsProduct, tFloor: bindsProduct, tPercent: bindsProduct,
	tAt: bindsProduct, tPower: bindsPower,
}

// value parses what may follow "=": a yield, an expression or a bare tuple.
func (p *parser) value() *tree.Node {
	line := p.line
	if !p.accept(tYield) {
		return p.tuple((*parser).starred)
	}
	switch {
	case p.accept(tFrom):
		return p.node(tree.Yield, line, p.node(tree.Spread, line, p.expression()))
	case startsExpression[p.tok]:
		return p.node(tree.Yield, line, p.tuple((*parser).starred))
	}
	return p.node(tree.Yield, line)
}

// tuple parses one item, or a List of them if a comma follows.
func (p *parser) tuple(item func(*parser) *tree.Node) *tree.Node {
	line := p.line
	first := item(p)
	if p.tok != tComma {
		return first
	}
	mark := p.begin(first)
	for p.accept(tComma) && startsExpression[p.tok] {
		p.push(item(p))
	}
	return p.collect(tree.List, line, mark)
}

// starred parses an expression or "*x".
func (p *parser) starred() *tree.Node {
	if line := p.line; p.accept(tStar) {
		return p.node(tree.Spread, line, p.binary(bindsPipe))
	}
	return p.expression()
}

// element parses an expression, "*x" or "x := v".
func (p *parser) element() *tree.Node {
	if p.tok == tStar {
		return p.starred()
	}
	return p.condition()
}

// condition parses an expression or "x := v".
func (p *parser) condition() *tree.Node {
	first := p.tok
	n := p.expression()
	if p.tok != tWalrus {
		return n
	}
	if first != tName || n.Kind != tree.Name {
		p.fail(`":=" can assign only to a name`)
	}
	p.next()
	return p.node(tree.Assign, n.Line, n, p.expression())
}

func (p *parser) expression() (n *tree.Node) {
	p.enter()
	if line := p.line; p.tok == tLambda {
		n = p.lambda()
	} else if n = p.binary(bindsOr); p.accept(tIf) {
		test := p.binary(bindsOr)
		p.expect(tElse, `"else"`)
		n = p.node(tree.Choice, line, test, n, p.expression())
	}
	p.depth--
	return n
}

// expressionAfter parses an expression if the token t comes first.
func (p *parser) expressionAfter(t token) *tree.Node {
	if !p.accept(t) {
		return nil
	}
	return p.expression()
}

// binary parses operators that bind at least as tightly as least.
func (p *parser) binary(least uint8) *tree.Node {
	line := p.line
	n := p.unary(least)
	for binding[p.tok] >= least {
		binds, spelled, mark := binding[p.tok], p.text(), p.begin(n)
		operator := p.infix()
		p.push(p.binary(binds + 1))
		for binding[p.tok] == binds && (binds == bindsCompare || p.text() == spelled) {
			p.infix()
			p.push(p.binary(binds + 1))
		}
		n = named(operator, p.collect(tree.Binary, line, mark))
	}
	return n
}

// infix reads a binary operator, and returns the tree's spelling of it.
func (p *parser) infix() string {
	t, text := p.tok, p.text()
	p.next()
	switch t {
	case tOr:
		return "||"
	case tAnd:
		return "&&"
	case tNot:
		p.expect(tIn, `"in"`)
		return "not in"
	case tIs:
		if p.accept(tNot) {
			return "!="
		}
		return "=="
	}
	return text
}

func (p *parser) unary(least uint8) *tree.Node {
	line := p.line
	switch {
	case p.tok == tName:
	case p.tok == tNot && least <= bindsNot:
		return p.prefixed("!", bindsNot)
	case p.tok == tMinus, p.tok == tPlus, p.tok == tTilde:
		return p.prefixed(p.text(), bindsSign)
	case p.accept(tAwait):
		line = p.line
		return p.notTarget(p.trailers(line, p.atom()))
	}
	return p.trailers(line, p.atom())
}

func (p *parser) prefixed(operator string, binds uint8) *tree.Node {
	line := p.line
	p.enter()
	p.next()
	n := named(operator, p.node(tree.Unary, line, p.binary(binds)))
	p.depth--
	return n
}

// target parses what a for loop, del or "as" names, without a bare tuple.
func (p *parser) target() *tree.Node {
	line := p.line
	if p.accept(tStar) {
		return p.assignable(p.node(tree.Spread, line, p.trailers(line, p.atom())))
	}
	return p.assignable(p.trailers(line, p.atom()))
}

func (p *parser) notTarget(n *tree.Node) *tree.Node {
	if n.Kind != tree.Call {
		if p.notTargets == nil {
			p.notTargets = map[*tree.Node]bool{}
		}
		p.notTargets[n] = true
	}
	return n
}

// assignable fails unless n is a target.
func (p *parser) assignable(n *tree.Node) *tree.Node {
	switch {
	case p.notTargets[n]:
	case n.Kind == tree.Name, n.Kind == tree.Member, n.Kind == tree.Index:
		return n
	case n.Kind == tree.List, n.Kind == tree.Spread:
		for _, kid := range n.Kids {
			p.assignable(kid)
		}
		return n
	}
	p.fail("only a name, an attribute, an item or a list of them can be a target")
	return nil
}
