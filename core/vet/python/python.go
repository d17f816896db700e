// Package python parses Python 3.8 to 3.14 and lowers it to vet's tree in one pass.
//
// It accepts what CPython's ast.parse does. A statement that is not valid, or that
// nests too deeply, is left out and listed in the file's Skipped.
//
// No call or lambda is dropped. Those that the tree has no place for, as in a
// class's keywords, a type parameter's bound, a format spec, del and "raise from",
// are kept under an Other.
package python

import (
	"cmp"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// Parse lowers the bytes of a source file. It is safe for concurrent use.
func Parse(path string, source []byte) *tree.File {
	file := &tree.File{Path: path, Language: tree.Python}
	text, skipped := decode(source)
	file.Skipped = skipped
	if text == "" {
		return file
	}
	p := parser{lexer: newLexer(text), budget: rereads*len(text) + 1<<20}
	p.next()
	p.statements(indentation{}, p.statement)
	file.Body = p.collect(tree.Block, 1, 0)
	file.Comments = p.comments
	file.Skipped = append(file.Skipped, p.skipped...)
	slices.SortStableFunc(file.Skipped, func(a, b tree.Skip) int { return cmp.Compare(a.Line, b.Line) })
	return file
}
