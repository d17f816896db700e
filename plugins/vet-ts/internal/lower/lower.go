// Package lower turns TypeScript and JavaScript into the tree that vet analyses.
package lower

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// File lowers a file, and lists in Skipped whatever it could not. It is safe for
// concurrent use.
func File(source tree.Source) *tree.File {
	l := lowerer{file: &tree.File{Path: source.Path, Language: tree.JavaScript}}
	root := cmp.Or(syntax.GrammarOf(source.Path), syntax.JavaScript).Parse(decode(source.Text))
	l.file.Body = l.block(root)
	l.comments(root)
	l.limitDepth(l.file.Body, 1)
	l.file.Skipped = merged(l.file.Skipped)
	if len(l.file.Body.Kids) == 0 && len(l.file.Skipped) > 0 && !root.First().Exists() {
		l.file.Body = nil
	}
	return l.file
}

// decode returns UTF-8 with LF for each line's end, which is also what a line's end
// means in a template literal.
func decode(raw []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // bad UTF-16 becomes U+FFFD
	return strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
}

// A lowerer lowers one file.
type lowerer struct {
	file     *tree.File
	depth    int                  // of calls to lower
	salvaged map[syntax.Node]bool // the damaged statements that are done
	// namespace collects the exports of the namespace being lowered, if any.
	namespace *tree.Node

	// Nodes and their kids are allocated many at a time.
	spareNodes []tree.Node
	spareKids  []*tree.Node
}

// node makes a node that starts where at does, without any nil kids at its end.
func (l *lowerer) node(kind tree.Kind, at syntax.Node, kids ...*tree.Node) *tree.Node {
	const batch = 128
	for len(kids) > 0 && kids[len(kids)-1] == nil {
		kids = kids[:len(kids)-1]
	}
	if len(l.spareNodes) == 0 {
		l.spareNodes = make([]tree.Node, batch)
	}
	n := &l.spareNodes[0]
	l.spareNodes = l.spareNodes[1:]
	n.Kind, n.Line = kind, at.Line()
	if count := len(kids); count > 0 {
		if len(l.spareKids) < count {
			l.spareKids = make([]*tree.Node, max(batch, count))
		}
		n.Kids, l.spareKids = l.spareKids[:count:count], l.spareKids[count:]
		copy(n.Kids, kids)
	}
	return n
}

// named is node with a Text.
func (l *lowerer) named(kind tree.Kind, text string, at syntax.Node, kids ...*tree.Node) *tree.Node {
	n := l.node(kind, at, kids...)
	n.Text = text
	return n
}

func flagged(flags tree.Flags, n *tree.Node) *tree.Node {
	n.Flags |= flags
	return n
}

func flagIf(holds bool, flags tree.Flags) tree.Flags {
	if holds {
		return flags
	}
	return 0
}

// add appends n unless it is nil.
func add(nodes []*tree.Node, n *tree.Node) []*tree.Node {
	if n == nil {
		return nodes
	}
	return append(nodes, n)
}

// A lowering is a way to lower a node. It returns nil if there is nothing to keep.
type lowering func(*lowerer, syntax.Node) *tree.Node

// lower is the one way down into a node, so that it alone bounds the recursion.
func (l *lowerer) lower(n syntax.Node, how lowering) *tree.Node {
	if !n.Exists() {
		return nil
	}
	if l.depth > tree.MaxDepth {
		l.skip(n.Line(), n.EndLine(), tooDeep)
		return l.node(tree.Other, n)
	}
	l.depth++
	lowered := how(l, n)
	l.depth--
	return lowered
}

// optional lowers a statement or an expression that may be absent.
func (l *lowerer) optional(n syntax.Node) *tree.Node { return l.lower(n, (*lowerer).statement) }

// value lowers an expression that must be there, even in damaged code.
func (l *lowerer) value(parent syntax.Node, n syntax.Node) *tree.Node {
	if lowered := l.lower(n, (*lowerer).expression); lowered != nil {
		return lowered
	}
	return l.node(tree.Other, parent)
}

// field is value for the child that has a role.
func (l *lowerer) field(n syntax.Node, role string) *tree.Node { return l.value(n, n.Field(role)) }

// parts lowers each part of n, and appends what is kept.
func (l *lowerer) parts(nodes []*tree.Node, n syntax.Node, how lowering) []*tree.Node {
	for part := range n.Parts() {
		nodes = add(nodes, l.lower(part, how))
	}
	return nodes
}

// collect makes a node whose kids are the parts of n.
func (l *lowerer) collect(kind tree.Kind, n syntax.Node, how lowering) *tree.Node {
	return l.node(kind, n, l.parts(make([]*tree.Node, 0, 8), n, how)...)
}

func (l *lowerer) comments(root syntax.Node) {
	for n := range root.Descendants() {
		if n.Type() == "comment" {
			text := n.Text()
			if strings.HasPrefix(text, "/*") {
				text = strings.TrimSuffix(text[2:], "*/")
			} else {
				text = strings.TrimPrefix(text, "//")
			}
			l.file.Comments = append(l.file.Comments, tree.Comment{Line: n.Line(), Text: text})
		}
	}
}
