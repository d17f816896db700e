package syntax

import (
	"math"
	"slices"
	"strings"
)

const errorSymbol = math.MaxUint16

// newRoot returns a program with no children yet.
func (g *Grammar) newRoot(text string) Node {
	t := &flatTree{text: text}
	t.types, t.fields = g.names()
	t.nodes = []flatNode{{symbol: symbol(slices.Index(t.types, "program")), stop: index(len(text)), after: 1}}
	return Node{tree: t}
}

// unparsed returns the root of a text that there was no time to parse.
func unparsed(text string) Node {
	rows := strings.Count(strings.TrimRight(text, "\n"), "\n")
	root := flatNode{symbol: errorSymbol, flags: damaged | timedOut, stop: index(len(text)), last_row: index(rows), after: 1}
	return Node{tree: &flatTree{text: text, nodes: []flatNode{root}}}
}

// moved returns the children of a root, or the root itself if it is an Error, as
// they would be at an index of another tree, from a byte and a row of its text.
func (n Node) moved(at, start, row index) []flatNode {
	if !n.Exists() {
		return nil
	}
	nodes := slices.Clone(n.tree.nodes)
	if n.Type() != Error {
		nodes, at = nodes[1:], at-1
	}
	for i := range nodes {
		node := &nodes[i]
		node.start, node.stop, node.after = node.start+start, node.stop+start, node.after+at
		node.row, node.last_row = node.row+row, node.last_row+row
	}
	return nodes
}

// adopt adds to the root n the root of a piece of its text.
func (n Node) adopt(piece Node, start, row int) {
	t := n.tree
	t.nodes = append(t.nodes, piece.moved(index(len(t.nodes)), index(start), index(row))...)
	t.nodes[0].flags |= piece.flat().flags & damaged
	t.nodes[0].after = index(len(t.nodes))
}

// fill turns the comment that masks a hole into an Error that holds the root of
// the hole's text. It reports whether the root n has such a comment.
func (n Node) fill(h hole, content Node) bool {
	for comment := range n.Descendants() {
		if comment.start() != h.start || comment.Type() != "comment" {
			continue
		}
		t, at := n.tree, index(comment.at)
		kids := content.moved(at+1, index(h.start), comment.flat().row)
		comment.flat().symbol = errorSymbol
		for i := range t.nodes {
			if node := &t.nodes[i]; node.after > at {
				node.after += index(len(kids))
				if index(i) <= at {
					node.flags |= damaged
				}
			}
		}
		t.nodes = slices.Insert(t.nodes, int(at)+1, kids...)
		return true
	}
	return false
}
