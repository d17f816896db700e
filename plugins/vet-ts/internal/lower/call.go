package lower

import (
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

func (l *lowerer) call(n, callee syntax.Node) *tree.Node {
	kids := append(make([]*tree.Node, 0, 8), l.value(n, callee))
	flags := flagIf(n.Type() == "new_expression", tree.New)
	if arguments := n.Field("arguments"); arguments.Type() == "template_string" {
		kids, flags = append(kids, l.value(n, arguments)), tree.Tagged
	} else {
		kids = l.parts(kids, arguments, (*lowerer).expression)
	}
	if flags == 0 && kids[0].Is(tree.Name) && (kids[0].Text == "require" || kids[0].Text == "import") && len(kids) > 1 {
		if module, ok := constantText(kids[1]); ok {
			return l.after(n, kids[2:], l.named(tree.Import, module, n))
		}
	}
	call := l.node(tree.Call, n, kids...)
	call.Flags, call.EndLine = flags, n.EndLine()
	return rebind(call, callee)
}

// rebind mends the grammar's reading of "a || !f<T>(x)" as "(a || !f)<T>(x)": a real
// callee has an operator only within parentheses.
func rebind(call *tree.Node, callee syntax.Node) *tree.Node {
	whole := call.Kids[0]
	for operand := &whole; ; callee = callee.Last() {
		typ, at := callee.Type(), *operand
		switch {
		case typ == "await_expression":
		case typ == "unary_expression" && at.Is(tree.Unary), typ == "binary_expression" && at.Is(tree.Binary):
			operand = &at.Kids[len(at.Kids)-1]
		default:
			if operand != &whole {
				call.Line = at.Line
			}
			call.Kids[0], *operand = at, call
			return whole
		}
	}
}

// after returns an expression that evaluates others and then is value.
func (l *lowerer) after(at syntax.Node, others []*tree.Node, value *tree.Node) *tree.Node {
	if len(others) == 0 {
		return value
	}
	return l.named(tree.Binary, ",", at, append(others, value)...)
}
