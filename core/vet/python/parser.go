package python

import (
	"fmt"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A parser descends recursively. It panics with a syntaxError, which the statement
// around it recovers.
type parser struct {
	lexer
	skipped []tree.Skip

	// Nodes and their kid slices are cut from slabs.
	nodes []tree.Node
	kids  []*tree.Node
	// stack holds the kids of unfinished nodes. A statement pushes what it lowers to.
	stack []*tree.Node
	// pieces make up the String that is being gathered.
	pieces     []string
	piecesLine int32
	// notTargets has the nodes that look like targets only once lowered: sets, and
	// what is awaited.
	notTargets map[*tree.Node]bool

	depth  int // of recursion within an expression
	blocks int // how many are open
	level  int // at least the depth in the tree of the block being parsed
	made   int // nodes of this statement, without those of statements in it
	budget int // bytes that may still be read again after errors
}

// A syntaxError is the reason for a Skip.
type syntaxError string

var tooDeep = "it nests more than " + strconv.Itoa(tree.MaxDepth) + " levels deep"

func (p *parser) fail(reason string) {
	panic(syntaxError(fmt.Sprintf("syntax error on line %d: %s", p.line, reason)))
}

// expected fails at a token that is not what must come next. It quotes no name or
// literal, which might be a secret.
func (p *parser) expected(what string) {
	var found string
	switch p.tok {
	case tBad:
		p.fail(p.problem)
	case tEOF:
		if p.brackets > 0 {
			panic(syntaxError("syntax error: a bracket is never closed"))
		}
		found = "the end of the file"
	case tNewline:
		found = "the end of the line"
	case tName:
		found = "a name"
	case tNumber:
		found = "a number"
	case tString, tTemplate:
		found = "a string"
	default:
		found = strconv.Quote(p.text())
	}
	p.fail("expected " + what + ", found " + found)
}

func (p *parser) accept(t token) bool {
	if p.tok != t {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(t token, what string) {
	if p.tok != t {
		p.expected(what)
	}
	p.next()
}

// at reports whether the token is a soft keyword.
func (p *parser) at(word string) bool { return p.tok == tName && p.text() == word }

// identifier parses a name.
func (p *parser) identifier() string {
	name := p.text()
	if p.foldedAt == p.start {
		name = p.folded
	}
	p.expect(tName, "a name")
	return name
}

func (p *parser) name() *tree.Node {
	line := p.line
	return p.leaf(tree.Name, line, p.identifier())
}

// enter bounds recursion. The caller takes one from depth when it is done.
func (p *parser) enter() {
	if p.depth++; p.depth > tree.MaxDepth {
		panic(syntaxError(tooDeep))
	}
}

// slabSize suits the text that is left, so that a small file wastes little.
func (p *parser) slabSize() int { return min((p.end-p.pos)/16+8, 512) }

func (p *parser) leaf(kind tree.Kind, line int32, text string) *tree.Node {
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = make([]tree.Node, 0, p.slabSize())
	}
	p.nodes = p.nodes[:len(p.nodes)+1]
	p.made++
	n := &p.nodes[len(p.nodes)-1]
	n.Kind, n.Line, n.Text = kind, line, text
	return n
}

// node makes a node with a copy of kids, without any nils at the end.
func (p *parser) node(kind tree.Kind, line int32, kids ...*tree.Node) *tree.Node {
	n := p.leaf(kind, line, "")
	p.setKids(n, kids...)
	return n
}

func (p *parser) setKids(n *tree.Node, kids ...*tree.Node) {
	count := len(kids)
	for count > 0 && kids[count-1] == nil {
		count--
	}
	if count == 0 {
		return
	}
	if count > cap(p.kids)-len(p.kids) {
		p.kids = make([]*tree.Node, 0, max(count, p.slabSize()))
	}
	from := len(p.kids)
	p.kids = p.kids[:from+count]
	n.Kids = p.kids[from : from+count : from+count]
	copy(n.Kids, kids)
}

func (p *parser) push(n *tree.Node) { p.stack = append(p.stack, n) }

// begin pushes a first kid, and returns the mark to collect from.
func (p *parser) begin(first *tree.Node) int {
	p.push(first)
	return len(p.stack) - 1
}

// collect makes a node of all that was pushed since the stack's length was mark.
func (p *parser) collect(kind tree.Kind, line int32, mark int) *tree.Node {
	n := p.node(kind, line, p.stack[mark:]...)
	p.stack = p.stack[:mark]
	return n
}

// keep gathers what was pushed since mark, if anything, under one Other.
func (p *parser) keep(line int32, mark int) {
	if len(p.stack) > mark {
		p.push(p.collect(tree.Other, line, mark))
	}
}

func named(text string, n *tree.Node) *tree.Node {
	n.Text = text
	return n
}

func flagged(flags tree.Flags, n *tree.Node) *tree.Node {
	n.Flags |= flags
	return n
}

// ended sets the EndLine of a node whose last token has just been read.
func (p *parser) ended(n *tree.Node) *tree.Node {
	n.EndLine = p.lastLine
	return n
}
