package python

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// match parses a match statement, unless match is only a name here.
func (p *parser) match() bool {
	from, mark := p.place, len(p.stack)
	p.next()
	if !startsExpression[p.tok] || !p.attempt(p.subject) {
		p.place = from
		return false
	}
	p.indented(p.matchCase)
	p.push(p.collect(tree.Switch, from.line, mark))
	return true
}

func (p *parser) subject() {
	subject := p.tuple((*parser).element)
	if p.expect(tColon, `":"`); p.tok != tNewline || subject.Kind == tree.Spread {
		p.expected("the end of the line")
	}
	p.push(subject)
}

func (p *parser) matchCase() {
	line, mark := p.line, len(p.stack)
	if !p.at("case") {
		p.expected(`"case"`)
	}
	p.next()
	var captures, guard *tree.Node
	values, several := p.sequencePattern(tColon)
	if several {
		values = nil
	}
	if len(p.stack) > mark {
		captures = p.collect(tree.List, line, mark)
	}
	if p.accept(tIf) {
		guard = p.condition()
	}
	p.push(p.node(tree.Case, line, p.node(tree.List, line, values...), p.block(), captures, guard))
}

// sequencePattern parses one or more patterns, and says whether they have a comma.
func (p *parser) sequencePattern(end token) (values []*tree.Node, several bool) {
	for {
		if !p.accept(tStar) {
			values = p.pattern()
		} else if p.capture(p.name()); !several && p.tok != tComma && end != tRBracket {
			p.expected(`"," after a starred pattern`)
		}
		if !p.accept(tComma) {
			return values, several
		}
		if several = true; p.tok == end || p.tok == tIf {
			return nil, true
		}
	}
}

// pattern pushes the Names that a pattern captures. It returns the values that it
// matches, if it is made of nothing else.
func (p *parser) pattern() []*tree.Node {
	p.enter()
	values := p.closedPattern()
	for p.accept(tPipe) {
		if more := p.closedPattern(); values != nil && more != nil {
			values = append(values, more...)
		} else {
			values = nil
		}
	}
	if p.accept(tAs) {
		p.namedCapture()
	}
	p.depth--
	return values
}

func (p *parser) capture(name *tree.Node) {
	if name.Text != "_" {
		p.push(name)
	}
}

func (p *parser) namedCapture() {
	if p.at("_") {
		p.fail(`"_" cannot be a target here`)
	}
	p.push(p.name())
}

func (p *parser) closedPattern() (values []*tree.Node) {
	switch {
	case p.accept(tLParen):
		if p.tok != tRParen {
			if inner, several := p.sequencePattern(tRParen); !several {
				values = inner
			}
		}
		p.expect(tRParen, `"," or ")"`)
	case p.accept(tLBracket):
		if p.tok != tRBracket {
			p.sequencePattern(tRBracket)
		}
		p.expect(tRBracket, `"," or "]"`)
	case p.accept(tLBrace):
		p.mappingPattern()
	default:
		switch n := p.patternValue(); {
		case n.LastName() != "" && p.accept(tLParen):
			p.classPattern()
		case n.Kind == tree.Name:
			p.capture(n)
		default:
			values = []*tree.Node{n}
		}
	}
	return values
}

// patternValue parses a literal, or a name with any attributes.
func (p *parser) patternValue() *tree.Node {
	line := p.line
	switch p.tok {
	case tName:
		n := p.name()
		for p.accept(tDot) {
			n = named(p.identifier(), p.node(tree.Member, line, n))
		}
		return n
	case tString, tNone, tTrue, tFalse:
		n := p.atom()
		if n.Kind == tree.Template {
			p.fail("an f-string cannot be a pattern")
		}
		return n
	}
	negative := p.accept(tMinus)
	n := p.leaf(tree.Number, line, p.text())
	p.expect(tNumber, "a pattern")
	if negative {
		n = named("-", p.node(tree.Unary, line, n))
	}
	if operator := p.text(); p.accept(tPlus) || p.accept(tMinus) {
		if p.tok != tNumber || !strings.HasSuffix(strings.ToLower(p.text()), "j") {
			p.expected("an imaginary number")
		}
		n = named(operator, p.node(tree.Binary, line, n, p.atom()))
	}
	return n
}

func (p *parser) mappingPattern() {
	for more := true; more && p.tok != tRBrace; more = p.accept(tComma) {
		if p.accept(tPower) {
			p.namedCapture()
			p.accept(tComma)
			break
		}
		if p.patternValue().Kind == tree.Name {
			p.fail("a key in a pattern must be a literal or an attribute")
		}
		p.expect(tColon, `":"`)
		p.pattern()
	}
	p.expect(tRBrace, `"," or "}"`)
}

func (p *parser) classPattern() {
	keywords := false
	for more := true; more && p.tok != tRParen; more = p.accept(tComma) {
		switch from := p.place; {
		case p.accept(tName) && p.accept(tAssign):
			keywords = true
		case keywords:
			p.fail("a positional pattern follows a keyword pattern")
		case from.tok == tName:
			p.restore(from)
		}
		p.pattern()
	}
	p.expect(tRParen, `"," or ")"`)
}
