package python

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// simpleLine parses a line of statements that have no blocks.
func (p *parser) simpleLine() {
	for p.simple(); p.accept(tSemicolon) && p.tok != tNewline; {
		p.simple()
	}
	p.expect(tNewline, "the end of the statement")
}

func (p *parser) simple() {
	t, line, mark := p.tok, p.line, len(p.stack)
	switch {
	case t == tName && p.text() == "type" && p.typeAlias():
	case t < tAssert && t != tFrom:
		p.push(p.assignment())
	case p.accept(tReturn):
		if startsExpression[p.tok] {
			p.push(p.tuple((*parser).starred))
		}
		p.push(p.collect(tree.Return, line, mark))
	case p.accept(tImport):
		p.importModules()
	case p.accept(tFrom):
		p.importMembers(line)
	case p.accept(tRaise):
		p.raise(line)
	case p.accept(tAssert):
		failed := named("!", p.node(tree.Unary, line, p.expression()))
		throw := p.node(tree.Throw, line, p.expressionAfter(tComma))
		p.push(p.node(tree.If, line, failed, p.node(tree.Block, line, throw)))
	case p.accept(tPass):
	case p.accept(tBreak):
		p.push(p.node(tree.Break, line))
	case p.accept(tContinue):
		p.push(p.node(tree.Continue, line))
	case p.accept(tDel):
		p.deleted(p.tuple((*parser).target))
		p.keep(line, mark)
	case p.accept(tGlobal), p.accept(tNonlocal):
		for p.push(p.name()); p.accept(tComma); {
			p.push(p.name())
		}
		p.push(p.collect(tree.Outer, line, mark))
	default:
		p.expected("a statement")
	}
}

// assignment parses an assignment of any kind, or an expression.
func (p *parser) assignment() *tree.Node {
	line := p.line
	n := p.value()
	if p.tok != tColon && p.tok != tAugmented {
		return p.assigned(line, n)
	}
	if p.assignable(n); n.Kind == tree.List || n.Kind == tree.Spread {
		p.fail("an annotated or augmented assignment takes a single target")
	}
	if operator := p.text(); p.accept(tAugmented) {
		return named(strings.TrimSuffix(operator, "="), p.node(tree.Assign, line, n, p.value()))
	}
	var value *tree.Node
	annotation := p.expressionAfter(tColon)
	if p.accept(tAssign) {
		value = p.value()
	}
	return p.node(tree.Assign, line, n, value, annotation)
}

// assigned parses any "= value" after n.
func (p *parser) assigned(line int32, n *tree.Node) *tree.Node {
	if p.tok != tAssign {
		return n
	}
	p.assignable(n)
	p.next()
	p.enter()
	valueLine := p.line
	n = p.node(tree.Assign, line, n, p.assigned(valueLine, p.value()))
	p.depth--
	return n
}

// typeAlias parses "type X = v" as an Assign, unless type is only a name here.
func (p *parser) typeAlias() bool {
	from := p.place
	if p.next(); p.tok != tName {
		p.place = from
		return false
	}
	name := p.name()
	p.typeParameters()
	p.expect(tAssign, `"="`)
	p.push(p.node(tree.Assign, from.line, name, p.expression()))
	return true
}

func (p *parser) raise(line int32) {
	var value *tree.Node
	if startsExpression[p.tok] {
		value = p.expression()
		if cause := p.expressionAfter(tFrom); cause != nil && len(cause.Kids) > 0 {
			p.push(p.node(tree.Other, line, cause))
		}
	}
	p.push(p.node(tree.Throw, line, value))
}

// deleted pushes the targets of del that have something to evaluate.
func (p *parser) deleted(n *tree.Node) {
	switch n.Kind {
	case tree.Name:
	case tree.Spread:
		p.fail("a starred target cannot be deleted")
	case tree.List:
		for _, kid := range n.Kids {
			p.deleted(kid)
		}
	default:
		p.push(n)
	}
}
