package python

import (
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const (
	// maxBlocks is CPython's limit on indentation too.
	maxBlocks = 100
	// maxElifs is how many may nest before the rest are made flat.
	maxElifs = 100
)

func (p *parser) statement() {
	line := p.line
	switch p.tok {
	case tIf:
		p.push(p.ifStatement(0))
	case tDef, tClass:
		p.definition(nil)
	case tAt:
		p.decorated()
	case tFor:
		p.forLoop(line)
	case tWhile:
		indent := p.indent
		p.next()
		p.push(p.node(tree.While, line, p.condition(), p.block()))
		p.loopElse(indent)
	case tTry:
		p.try()
	case tWith:
		p.with(line)
	case tAsync:
		switch p.next(); p.tok {
		case tFor:
			p.forLoop(line)
		case tWith:
			p.with(line)
		default:
			p.function(line, nil)
		}
	default:
		if !p.at("match") || !p.match() {
			p.simpleLine()
		}
	}
}

// block parses ":" and the statements after it.
func (p *parser) block() *tree.Node {
	line, mark := p.line, len(p.stack)
	p.suite()
	return p.collect(tree.Block, line, mark)
}

// suite is like block, but pushes the statements.
func (p *parser) suite() {
	p.expect(tColon, `":"`)
	if p.tok == tNewline {
		p.indented(p.statement)
	} else {
		p.simpleLine()
	}
}

// indented calls parse for each statement on the lines that are indented under this one.
func (p *parser) indented(parse func()) {
	outer, line := p.indent, p.line
	switch p.next(); {
	case p.indent.columns <= outer.columns:
		p.line = line
		p.fail("expected an indented block")
	case p.indent.bytes <= outer.bytes:
		p.fail(mixedTabs)
	case p.blocks >= maxBlocks:
		panic(syntaxError("it nests more than " + strconv.Itoa(maxBlocks) + " blocks deep"))
	case p.level+2*levelsPerBlock > tree.MaxDepth:
		panic(syntaxError(tooDeep))
	}
	p.level += levelsPerBlock
	p.blocks++
	p.statements(p.indent, parse)
	p.blocks--
	p.level -= levelsPerBlock
}

// clause accepts a keyword that continues a statement with that indentation.
func (p *parser) clause(t token, indent indentation) bool { return p.indent == indent && p.accept(t) }

// ifStatement parses from an if, or from an elif that has so many before it.
func (p *parser) ifStatement(elifs int) *tree.Node {
	line, indent := p.line, p.indent
	p.next()
	test, body := p.condition(), p.block()
	var rest *tree.Node
	p.level++
	switch {
	case p.clause(tElse, indent):
		rest = p.block()
	case p.tok != tElif || p.indent != indent:
	case elifs < maxElifs:
		rest = p.ifStatement(elifs + 1)
	default:
		rest = p.flatElifs()
	}
	p.level--
	return p.node(tree.If, line, test, body, rest)
}

// flatElifs lowers the rest of a long chain to a Switch on true, which means the same.
func (p *parser) flatElifs() *tree.Node {
	line, indent := p.line, p.indent
	mark := p.begin(p.leaf(tree.Const, line, "true"))
	for at := line; p.clause(tElif, indent); at = p.line {
		p.push(p.node(tree.Case, at, p.node(tree.List, at, p.condition()), p.block()))
	}
	if at := p.line; p.clause(tElse, indent) {
		p.push(p.node(tree.Case, at, p.node(tree.List, at), p.block()))
	}
	return p.node(tree.Block, line, p.collect(tree.Switch, line, mark))
}

func (p *parser) forLoop(line int32) {
	indent := p.indent
	p.push(p.node(tree.Each, line, p.loopTarget(), p.tuple((*parser).starred), p.block()))
	p.loopElse(indent)
}

func (p *parser) loopElse(indent indentation) {
	if p.clause(tElse, indent) {
		p.push(p.block())
	}
}

func (p *parser) try() {
	line, indent := p.line, p.indent
	p.next()
	body := p.block()
	mark := p.begin(body)
	p.push(nil) // for the finally
	catches, groups := 0, 0
	for at := p.line; p.clause(tExcept, indent); at = p.line {
		if catches++; p.accept(tStar) {
			groups++
		}
		if groups > 0 && (groups != catches || p.tok == tColon) {
			p.fail(`"except*" needs a type, and cannot be mixed with "except"`)
		}
		p.push(p.except(at))
	}
	if catches > 0 && p.clause(tElse, indent) {
		body.Kids = append(body.Kids, p.block().Kids...)
	}
	if p.clause(tFinally, indent) {
		finally := p.block()
		p.stack[mark+1] = finally
	} else if catches == 0 {
		p.expected(`"except" or "finally"`)
	}
	p.push(p.collect(tree.Try, line, mark))
}

func (p *parser) except(line int32) *tree.Node {
	var target, caught *tree.Node
	if p.tok != tColon {
		if caught = p.expression(); p.tok == tComma {
			caught = p.sequence(line, caught, tColon, (*parser).expression)
		} else if p.accept(tAs) {
			target = p.name()
		}
	}
	return p.ended(p.node(tree.Catch, line, target, p.block(), caught))
}

func (p *parser) with(line int32) {
	mark := len(p.stack)
	p.next()
	if p.tok != tLParen || !p.attempt(p.parenthesisedItems) {
		for p.withItem(); p.accept(tComma); {
			p.withItem()
		}
	}
	p.suite()
	p.push(flagged(tree.Inline, p.collect(tree.Block, line, mark)))
}

func (p *parser) parenthesisedItems() {
	p.next()
	for p.withItem(); p.accept(tComma) && p.tok != tRParen; {
		p.withItem()
	}
	if p.expect(tRParen, `")"`); p.tok != tColon {
		p.expected(`":"`)
	}
}

func (p *parser) withItem() {
	n := p.expression()
	if p.accept(tAs) {
		n = p.node(tree.Assign, n.Line, p.target(), n)
	}
	p.push(n)
}
