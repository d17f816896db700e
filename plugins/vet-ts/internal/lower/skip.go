package lower

import (
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// The reasons for a Skip.
const (
	tooDeep   = "nested too deeply"
	badSyntax = "syntax that could not be parsed"
)

func (l *lowerer) skip(line, endLine int32, reason string) {
	l.file.Skipped = append(l.file.Skipped, tree.Skip{Line: line, EndLine: endLine, Reason: reason})
}

// salvage appends what can be lowered from the errors in a statement, which the
// lowering of its parts has passed over.
func (l *lowerer) salvage(nodes []*tree.Node, statement syntax.Node) []*tree.Node {
	if !statement.Damaged() {
		return nodes
	}
	if l.salvaged == nil {
		l.salvaged = map[syntax.Node]bool{}
	}
	statement.Walk(func(n syntax.Node) bool {
		if !n.Damaged() || l.salvaged[n] {
			return false
		}
		if n.Type() == syntax.Error {
			l.skip(n.Line(), n.EndLine(), badSyntax)
			nodes = add(nodes, l.lower(n, (*lowerer).inline))
			return false
		}
		if n.Missing() {
			l.skip(n.Line(), n.EndLine(), badSyntax)
		}
		return true
	})
	l.salvaged[statement] = true
	return nodes
}

// limitDepth empties the nodes whose kids would lie deeper than tree.MaxDepth.
func (l *lowerer) limitDepth(n *tree.Node, depth int) {
	if depth == tree.MaxDepth && len(n.Kids) > 0 {
		last := n.Line
		n.Walk(func(below *tree.Node) bool {
			last = max(last, below.Line, below.EndLine)
			return true
		})
		l.skip(n.Line, last, tooDeep)
		*n = tree.Node{Line: n.Line}
	}
	for _, kid := range n.Kids {
		if kid != nil {
			l.limitDepth(kid, depth+1)
		}
	}
}
