// Package syntax parses TypeScript and JavaScript with tree-sitter. The binding
// makes a cgo call and a map entry for each step through a tree, which costs more
// than the parse, so a tree is copied whole into an array instead.
package syntax

// #include "flatten.h"
import "C"

import (
	"path"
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

type (
	flatNode = C.FlatNode
	index    = C.uint32_t // of a node, a byte or a row
	symbol   = C.uint16_t
)

const (
	damaged  = C.NODE_DAMAGED
	timedOut = damaged << 1
)

func chars(text []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(text))) }

// installArenas waits for the first parse, so that bareparse has the library as it comes.
var installArenas = sync.OnceFunc(func() { C.arena_install() })

// parse reads masked in place of text, which is as long. It returns the root, or no
// node if that takes more processor time than limit.
func (g *Grammar) parse(text string, masked []byte, limit time.Duration) Node {
	installArenas()
	arena := C.arena_new()
	defer C.arena_drop(arena)
	parsed := C.parse_within(arena, g.c, chars(masked), C.uint32_t(len(masked)), C.uint64_t(limit.Microseconds()))
	if parsed == nil {
		return Node{}
	}
	t := &flatTree{text: text}
	t.types, t.fields = g.names()
	for room := C.ts_node_descendant_count(C.ts_tree_root_node(parsed)); len(t.nodes) == 0; room *= 2 {
		t.nodes = make([]flatNode, room)
		t.nodes = t.nodes[:C.flatten(parsed, &t.nodes[0], room)]
	}
	return Node{tree: t}
}

// locateError returns where the last token before the first error ends.
func (g *Grammar) locateError(text []byte) (row, column int, found bool) {
	const limit = 10 * time.Second // as a backstop: the parse ends at the error
	var stuck C.TSPoint
	found = bool(C.locate_error(g.c, chars(text), C.uint32_t(len(text)), C.uint64_t(limit.Microseconds()), &stuck))
	return int(stuck.row), int(stuck.column), found
}
