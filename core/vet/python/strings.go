package python

import (
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// strings parses adjacent string literals into one String or Template.
func (p *parser) strings() *tree.Node {
	line, mark, first := p.line, len(p.stack), p.quoting()
	template := false
	for p.tok == tString || p.tok == tTemplate {
		q := p.quoting()
		if q.bytes != first.bytes || (q.template == 't') != (first.template == 't') {
			p.fail("bytes and t-strings cannot be joined to another kind of string")
		}
		if p.tok == tTemplate {
			template = true
			p.templateText(q, 0)
		} else {
			p.addText(p.src[q.body:p.pos-len(q.mark)], q, p.line)
		}
		p.next()
	}
	if !template {
		return p.leaf(tree.String, line, p.takeText())
	}
	p.flushText()
	return p.collect(tree.Template, line, mark)
}

// addText adds a piece of source to the String that is being gathered.
func (p *parser) addText(text string, q quoting, line int32) {
	if q.bytes && strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		p.fail("a bytes literal may hold only ASCII")
	}
	if !q.raw {
		var ok bool
		if text, ok = unescape(text, q.bytes); !ok {
			p.fail(`a string has an invalid \x, \u, \U or \N escape`)
		}
	}
	if text != "" {
		if len(p.pieces) == 0 {
			p.piecesLine = line
		}
		p.pieces = append(p.pieces, text)
	}
}

func (p *parser) takeText() string {
	text := strings.Join(p.pieces, "")
	p.pieces = p.pieces[:0]
	return text
}

func (p *parser) flushText() {
	if len(p.pieces) > 0 {
		p.push(p.leaf(tree.String, p.piecesLine, p.takeText()))
	}
}

// templateText reads text and fields from pos: up to the closing quote or, within
// some format specs, up to the brace that ends the last of them.
func (p *parser) templateText(q quoting, specs int) {
	for {
		from, line := p.pos, p.posLine
		p.passTemplateText(q)
		i := p.pos
		c := p.src[i]
		switch {
		case specs > 0 && c == q.mark[0]:
			p.fail(`a field of an f-string has no "}"`)
		case c == q.mark[0]:
			p.addText(p.src[from:i], q, line)
			p.pos += len(q.mark)
			return
		case specs > 0 && c == '}':
			p.pos++
			return
		case specs > 0:
			p.field(q, specs)
		case p.src[i+1] == c:
			p.addText(p.src[from:i+1], q, line)
			p.pos += 2
		case c == '}':
			p.fail(`a single "}" in an f-string must be doubled`)
		default:
			p.addText(p.src[from:i], q, line)
			p.field(q, specs)
		}
	}
}

// passTemplateText moves pos to the next brace or closing quote.
func (p *parser) passTemplateText(q quoting) {
	src := p.src
	for i := p.pos; ; i++ {
		switch c := src[i]; {
		case c == '{', c == '}', c == q.mark[0] && strings.HasPrefix(src[i:], q.mark):
			p.pos = i
			return
		case c == '\n':
			if len(q.mark) == 1 || i+1 >= p.end {
				p.pos = i
				p.fail(unclosedString)
			}
			p.posLine++
		case c != '\\':
		case p.continues(i):
			i++
			p.posLine++
		case !q.raw && strings.HasPrefix(src[i:], `\N{`):
			_, size := characterName(src[i+2:])
			i += 1 + size
		case src[i+1] == '\\', src[i+1] == q.mark[0]:
			i++
		}
	}
}

// field parses the replacement field whose brace is at pos.
func (p *parser) field(q quoting, specs int) {
	if specs > 2 {
		p.fail("format specs nest too deeply")
	}
	p.enter()
	p.flushText()
	brackets, from, line := p.brackets, p.pos+1, p.posLine
	p.brackets++
	p.pos++
	p.next()
	if p.tok == tLambda {
		p.fail("a lambda in an f-string needs parentheses")
	}
	value := p.value()
	if p.accept(tAssign) && specs == 0 { // "{x=}" shows its own source
		p.push(p.leaf(tree.String, line, p.src[from:p.start]))
	}
	p.push(value)
	if bang := p.pos; p.accept(tBang) {
		if p.start != bang || p.text() != "r" && p.text() != "s" && p.text() != "a" {
			p.fail(`"!" in an f-string must be followed by r, s or a`)
		}
		p.next()
	}
	switch p.tok {
	case tRBrace:
	case tColon, tWalrus:
		p.pos = p.start + 1
		mark := len(p.stack)
		p.templateText(q, specs+1)
		p.keep(line, mark)
	default:
		p.expected(`"}"`)
	}
	p.brackets = brackets
	p.depth--
}
