package lower

import (
	"cmp"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// The reasons for a Skip.
const (
	tooDeep   = "nested too deeply"
	tooSlow   = "took too long to parse"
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
	statement.Faults(func(n syntax.Node) bool { return l.salvaged[n] }, func(fault syntax.Node) {
		reason := badSyntax
		if fault.TimedOut() {
			reason = tooSlow
		}
		l.skip(fault.Line(), fault.EndLine(), reason)
		if fault.Type() == syntax.Error {
			nodes = add(nodes, l.lower(fault, (*lowerer).inline))
		} else if fault.IsType() {
			nodes = l.swallowed(nodes, fault)
		}
	})
	l.salvaged[statement] = true
	return nodes
}

// swallowed appends the code that the parser has taken into a damaged type.
func (l *lowerer) swallowed(nodes []*tree.Node, damagedType syntax.Node) []*tree.Node {
	damagedType.Walk(func(n syntax.Node) bool {
		if n.IsCode() {
			nodes = add(nodes, l.optional(n))
		}
		return !n.IsCode()
	})
	return nodes
}

// merged sorts skips, and joins those that touch and have one reason.
func merged(skips []tree.Skip) (joined []tree.Skip) {
	slices.SortStableFunc(skips, func(a, b tree.Skip) int { return cmp.Compare(a.Line, b.Line) })
	lastWith := map[string]int{}
	for _, s := range skips {
		if last, ok := lastWith[s.Reason]; ok && s.Line <= joined[last].EndLine+1 {
			joined[last].EndLine = max(joined[last].EndLine, s.EndLine)
		} else {
			lastWith[s.Reason], joined = len(joined), append(joined, s)
		}
	}
	return joined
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
