package syntax

import "iter"

// Types of node beside those that the grammars name.
const (
	Token = "token" // a keyword or punctuation
	Error = "ERROR" // holds what the parser could not fit in
)

type flatTree struct {
	text          string
	nodes         []flatNode
	types, fields []string
}

// A Node is a place in a syntax tree. The zero Node stands for one that is absent:
// it has no type, text or children.
type Node struct {
	tree *flatTree
	at   uint32
}

var absent flatNode

func (n Node) flat() *flatNode {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.nodes[n.at]
}

// Exists reports whether n is not the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

// Type is the grammar's name for n, or Token or Error.
func (n Node) Type() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.flat().symbol); symbol < len(n.tree.types) {
		return n.tree.types[symbol]
	}
	return Error
}

// Role is the name of the field that n fills in its parent, if any.
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.fields[n.flat().field]
}

// Text is the source of n.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.start():n.stop()]
}

func (n Node) start() int { return int(n.flat().start) }
func (n Node) stop() int  { return int(n.flat().stop) }

// Line is where n starts, from 1.
func (n Node) Line() int32 { return int32(n.flat().row) + 1 }

// EndLine is where n ends.
func (n Node) EndLine() int32 { return int32(n.flat().last_row) + 1 }

// Damaged reports whether there is a syntax error in n.
func (n Node) Damaged() bool { return n.flat().flags&damaged != 0 }

// TimedOut reports whether n is an Error that there was no time to parse.
func (n Node) TimedOut() bool { return n.flat().flags&timedOut != 0 }

// Children yields all the children of n.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at+1, uint32(n.flat().after); at < end; at = uint32(n.tree.nodes[at].after) {
			if !yield(Node{n.tree, at}) {
				return
			}
		}
	}
}

// Descendants yields n and all that is below it, in the order of the source.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at, end := n.at, uint32(n.flat().after); at < end; at++ {
			if !yield(Node{n.tree, at}) {
				return
			}
		}
	}
}

// Walk calls visit for n and, unless that returns false, for each node below it.
// It does not recurse, so any depth is safe.
func (n Node) Walk(visit func(Node) bool) {
	for at, end := n.at, uint32(n.flat().after); at < end; {
		if visit(Node{n.tree, at}) {
			at++
		} else {
			at = uint32(n.tree.nodes[at].after)
		}
	}
}

// IsPart reports whether n is more than a token, a comment or an error.
func (n Node) IsPart() bool {
	switch n.Type() {
	case Token, Error, "comment", "html_comment", "hash_bang_line":
		return false
	}
	return true
}

// Parts yields the children for which IsPart holds.
func (n Node) Parts() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Children() {
			if child.IsPart() && !yield(child) {
				return
			}
		}
	}
}

// First returns the first of Parts.
func (n Node) First() Node {
	for part := range n.Parts() {
		return part
	}
	return Node{}
}

// Last returns the last of Parts.
func (n Node) Last() (last Node) {
	for part := range n.Parts() {
		last = part
	}
	return last
}

// Field returns the first child that has a role.
func (n Node) Field(role string) Node {
	for child := range n.Children() {
		if n.tree.fields[child.flat().field] == role {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of a type.
func (n Node) Child(typ string) Node {
	for child := range n.Children() {
		if child.Type() == typ {
			return child
		}
	}
	return Node{}
}

// Has reports whether a token is a child of n.
func (n Node) Has(token string) bool {
	for child := range n.Children() {
		if child.Type() == Token && child.Text() == token {
			return true
		}
	}
	return false
}
