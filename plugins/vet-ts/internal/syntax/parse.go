// Package syntax parses TypeScript and JavaScript with tree-sitter. The binding
// makes a cgo call and a map entry for each step through a tree, which costs more
// than the parse, so a tree is copied whole into an array instead.
package syntax

// #include "flatten.h"
import "C"

import (
	"math"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// A Grammar is a dialect that can be parsed.
type Grammar struct {
	Language *sitter.Language
	c        *C.TSLanguage
	names    func() (types, fields []string)
}

// The grammars. JavaScript has JSX too.
var (
	JavaScript = newGrammar(javascript.GetLanguage(), C.tree_sitter_javascript())
	TypeScript = newGrammar(typescript.GetLanguage(), C.tree_sitter_typescript())
	TSX        = newGrammar(tsx.GetLanguage(), C.tree_sitter_tsx())
)

// GrammarOf returns the grammar that a file's name calls for, or nil.
func GrammarOf(name string) *Grammar {
	switch strings.ToLower(path.Ext(name)) {
	case ".ts", ".mts", ".cts":
		return TypeScript
	case ".tsx":
		return TSX
	case ".js", ".jsx", ".mjs", ".cjs":
		return JavaScript
	}
	return nil
}

func newGrammar(language *sitter.Language, c *C.TSLanguage) *Grammar {
	return &Grammar{language, c, sync.OnceValues(func() (types, fields []string) {
		types, fields = make([]string, language.SymbolCount()), make([]string, 256)
		for i := range types {
			types[i] = Token
			if language.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular {
				types[i] = language.SymbolName(sitter.Symbol(i))
			}
		}
		for i := 1; i <= int(C.ts_language_field_count(c)); i++ {
			fields[i] = language.FieldName(i)
		}
		return types, fields
	})}
}

type flatNode = C.FlatNode

const damaged = C.NODE_DAMAGED

// parse reads masked in place of text, which is as long. It returns the root, or no
// node if that takes more processor time than limit.
func (g *Grammar) parse(text string, masked []byte, limit time.Duration) Node {
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(masked)))
	parsed := C.parse_within(g.c, start, C.uint32_t(len(masked)), C.uint64_t(limit.Microseconds()))
	if parsed == nil {
		return Node{}
	}
	defer C.ts_tree_delete(parsed)
	t := &flatTree{text: text}
	t.types, t.fields = g.names()
	for room := C.ts_node_descendant_count(C.ts_tree_root_node(parsed)); len(t.nodes) == 0; room *= 2 {
		t.nodes = make([]flatNode, room)
		t.nodes = t.nodes[:C.flatten(parsed, &t.nodes[0], room)]
	}
	return Node{tree: t}
}

// newRoot returns a program with no children yet.
func (g *Grammar) newRoot(text string) Node {
	t := &flatTree{text: text}
	t.types, t.fields = g.names()
	t.nodes = []flatNode{{symbol: C.uint16_t(slices.Index(t.types, "program")), stop: C.uint32_t(len(text)), after: 1}}
	return Node{tree: t}
}

// adopt gives the root n the children of the root of a piece of its text, or the
// piece itself if that is an Error. A piece that was not parsed is an empty Error.
func (n Node) adopt(piece Node, start, stop, row int) {
	t := n.tree
	var nodes []flatNode
	first := C.uint32_t(len(t.nodes))
	switch piece.Type() {
	case "":
		rows := strings.Count(strings.TrimRight(t.text[start:stop], "\n"), "\n")
		nodes = []flatNode{{symbol: math.MaxUint16, flags: damaged, stop: C.uint32_t(stop - start), last_row: C.uint32_t(rows), after: 1}}
	case Error:
		nodes = piece.tree.nodes
	default:
		nodes, first = piece.tree.nodes[1:], first-1
	}
	for _, node := range nodes {
		node.start, node.stop = node.start+C.uint32_t(start), node.stop+C.uint32_t(start)
		node.row, node.last_row = node.row+C.uint32_t(row), node.last_row+C.uint32_t(row)
		node.after += first
		t.nodes = append(t.nodes, node)
		t.nodes[0].flags |= node.flags & damaged
	}
	t.nodes[0].after = C.uint32_t(len(t.nodes))
}
