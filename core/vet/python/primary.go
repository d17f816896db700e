package python

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

func (p *parser) atom() *tree.Node {
	kind, text := tree.Const, ""
	switch p.tok {
	case tName:
		return p.name()
	case tString, tTemplate:
		return p.strings()
	case tLParen, tLBracket, tLBrace:
		return p.display()
	case tNumber:
		kind, text = tree.Number, p.text()
	case tTrue:
		text = "true"
	case tFalse:
		text = "false"
	case tNone:
		text = "null"
	case tEllipsis:
		kind = tree.Other
	default:
		p.expected("an expression")
	}
	n := p.leaf(kind, p.line, text)
	p.next()
	return n
}

// trailers parses the attributes, calls and subscripts after n, which starts on line.
func (p *parser) trailers(line int32, n *tree.Node) *tree.Node {
	for {
		switch p.tok {
		case tDot:
			p.next()
			n = named(p.identifier(), p.node(tree.Member, line, n))
		case tLParen:
			mark := p.begin(n)
			p.arguments(true)
			n = p.ended(p.collect(tree.Call, line, mark))
		case tLBracket:
			n = p.node(tree.Index, line, n, p.subscript())
		default:
			return n
		}
	}
}

// arguments pushes those of a call or a class. Only a call's may be a bare generator.
func (p *parser) arguments(call bool) {
	p.next()
	keywords, unpacked := false, false
	for first := true; p.tok != tRParen; first = false {
		arg := p.argument()
		switch {
		case arg.Has(tree.Keys):
			unpacked = true
		case arg.Kind == tree.Keyword:
			keywords = true
		case unpacked, keywords && arg.Kind != tree.Spread:
			p.fail("a positional argument follows a keyword argument")
		case call && first && p.atFor():
			p.push(p.comprehension(arg.Line, arg))
			p.expect(tRParen, `")"`)
			return
		}
		if p.push(arg); !p.accept(tComma) {
			break
		}
	}
	p.expect(tRParen, `"," or ")"`)
}

func (p *parser) argument() *tree.Node {
	first, line := p.tok, p.line
	switch {
	case p.accept(tStar):
		return p.node(tree.Spread, line, p.expression())
	case p.accept(tPower):
		return flagged(tree.Keys, p.node(tree.Spread, line, p.expression()))
	}
	n := p.condition()
	if first == tName && n.Kind == tree.Name && p.accept(tAssign) {
		n.Kind = tree.Keyword
		p.setKids(n, p.expression())
	}
	return n
}

func (p *parser) subscript() *tree.Node {
	p.next()
	line := p.line
	key := p.slice()
	if p.tok == tComma || key.Kind == tree.Spread {
		key = p.sequence(line, key, tRBracket, (*parser).slice)
	}
	p.expect(tRBracket, `"," or "]"`)
	return key
}

// slice parses one key of a subscript.
func (p *parser) slice() *tree.Node {
	line, mark := p.line, len(p.stack)
	if p.accept(tStar) {
		return p.node(tree.Spread, line, p.expression())
	}
	if first := p.tok; first != tColon {
		n := p.condition()
		if p.tok != tColon || n.Kind == tree.Assign && first == tName {
			return n
		}
		p.push(n)
	}
	for range 2 {
		if p.accept(tColon) && startsExpression[p.tok] {
			p.push(p.expression())
		}
	}
	return p.collect(tree.Other, line, mark)
}

// sequence parses the items after first, up to the token end, into a List.
func (p *parser) sequence(line int32, first *tree.Node, end token, item func(*parser) *tree.Node) *tree.Node {
	mark := p.begin(first)
	for p.accept(tComma) && p.tok != end {
		p.push(item(p))
	}
	return p.collect(tree.List, line, mark)
}
