package python

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// importModules parses what follows "import".
func (p *parser) importModules() {
	for more := true; more; more = p.accept(tComma) {
		line, module := p.line, p.dottedName()
		name, _, _ := strings.Cut(module, ".")
		if p.accept(tAs) {
			name = p.identifier()
		} else {
			module = name
		}
		p.bind(name, p.leaf(tree.Import, line, module))
	}
}

// importMembers parses what follows "from".
func (p *parser) importMembers(line int32) {
	dots := 0
	for ; p.tok == tDot || p.tok == tEllipsis; p.next() {
		dots += len(p.text())
	}
	module := strings.Repeat(".", dots)
	if dots == 0 || p.tok != tImport {
		module += p.dottedName()
	}
	p.expect(tImport, `"import"`)
	if p.accept(tStar) {
		p.push(p.node(tree.ImportAll, line, p.leaf(tree.Import, line, module)))
		return
	}
	parenthesised := p.accept(tLParen)
	for more := true; more; more = p.accept(tComma) && p.tok != tRParen {
		member := p.node(tree.Member, p.line, p.leaf(tree.Import, p.line, module))
		member.Text = p.identifier()
		name := member.Text
		if p.accept(tAs) {
			name = p.identifier()
		}
		p.bind(name, member)
	}
	if parenthesised {
		p.expect(tRParen, `"," or ")"`)
	}
}

func (p *parser) bind(name string, value *tree.Node) {
	p.push(flagged(tree.Declared, p.node(tree.Assign, value.Line, p.leaf(tree.Name, value.Line, name), value)))
}

func (p *parser) dottedName() string {
	parts := append(make([]string, 0, 8), p.identifier())
	for p.accept(tDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}
