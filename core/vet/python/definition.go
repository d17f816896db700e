package python

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

func (p *parser) decorated() {
	line, indent, mark := p.line, p.indent, len(p.stack)
	for p.accept(tAt) {
		p.push(p.condition())
		if p.expect(tNewline, "the end of the decorator"); p.indent != indent {
			p.expected("a definition, indented like its decorator")
		}
	}
	p.definition(p.collect(tree.List, line, mark))
}

func (p *parser) definition(decorators *tree.Node) {
	if line := p.line; p.accept(tClass) {
		p.class(line, decorators)
	} else {
		p.accept(tAsync)
		p.function(line, decorators)
	}
}

func (p *parser) function(line int32, decorators *tree.Node) {
	p.expect(tDef, `"def"`)
	name := p.identifier()
	p.typeParameters()
	p.expect(tLParen, `"("`)
	params := p.parameters(tRParen)
	p.expect(tRParen, `"," or ")"`)
	returns := p.expressionAfter(tArrow)
	n := p.node(tree.Func, line, params, p.block(), decorators, returns)
	p.push(flagged(tree.Declared, named(name, p.ended(n))))
}

func (p *parser) lambda() *tree.Node {
	line := p.line
	p.next()
	params := p.parameters(tColon)
	p.expect(tColon, `"," or ":"`)
	value := p.expression()
	body := p.node(tree.Block, value.Line, p.node(tree.Return, value.Line, value))
	return flagged(tree.Arrow, p.ended(p.node(tree.Func, line, params, body)))
}

func (p *parser) class(line int32, decorators *tree.Node) {
	name := p.identifier()
	p.typeParameters()
	mark := len(p.stack)
	if p.tok == tLParen {
		p.arguments(false)
	}
	bases := p.collect(tree.List, line, mark)
	// Keywords, such as metaclass, are not bases. They go before the class.
	kept := bases.Kids[:0]
	for _, arg := range bases.Kids {
		if arg.Kind == tree.Keyword || arg.Has(tree.Keys) {
			p.push(arg.Kids[0])
		} else {
			kept = append(kept, arg)
		}
	}
	bases.Kids = kept
	p.keep(line, mark)
	p.push(flagged(tree.Declared, named(name, p.node(tree.Class, line, bases, p.block(), decorators))))
}

// typeParameters parses any, and pushes an Other of their bounds and defaults.
func (p *parser) typeParameters() {
	line, mark := p.line, len(p.stack)
	if !p.accept(tLBracket) {
		return
	}
	for more := true; more; more = p.accept(tComma) && p.tok != tRBracket {
		tuple := p.accept(tStar)
		variadic := tuple || p.accept(tPower)
		if p.identifier(); !variadic && p.accept(tColon) {
			p.push(p.expression())
		}
		if p.accept(tAssign) {
			if p.tok == tStar && !tuple {
				p.expected("an expression")
			}
			p.push(p.starred())
		}
	}
	p.expect(tRBracket, `"," or "]"`)
	p.keep(line, mark)
}

// parameters parses a List of Params, up to the token end: a colon for a lambda.
func (p *parser) parameters(end token) *tree.Node {
	line, mark := p.line, len(p.stack)
	var flags tree.Flags // of a plain parameter
	slash, defaults := false, false
	for more := true; more && p.tok != end; more = p.accept(tComma) {
		switch {
		case p.accept(tPower):
			p.push(p.parameter(tree.Rest|tree.Keys, end))
			p.accept(tComma)
			return p.collect(tree.List, line, mark)
		case flags == 0 && p.accept(tStar):
			if flags = tree.Keys; !p.accept(tComma) {
				p.push(p.parameter(tree.Rest, end))
			} else { // a bare star must be followed by a named parameter
				p.push(p.parameter(flags, end))
			}
		case flags == 0 && !slash && len(p.stack) > mark && p.accept(tSlash):
			slash = true
		default:
			param := p.parameter(flags, end)
			if flags == 0 && defaults && param.Kid(2) == nil {
				p.fail("a parameter without a default follows one with a default")
			}
			defaults = param.Kid(2) != nil
			p.push(param)
		}
	}
	return p.collect(tree.List, line, mark)
}

func (p *parser) parameter(flags tree.Flags, end token) *tree.Node {
	var annotation, value *tree.Node
	name := p.name()
	if end != tColon && p.accept(tColon) {
		if flags == tree.Rest {
			annotation = p.starred()
		} else {
			annotation = p.expression()
		}
	}
	if flags&tree.Rest == 0 {
		value = p.expressionAfter(tAssign)
	}
	return flagged(flags, p.node(tree.Param, name.Line, name, annotation, value))
}
