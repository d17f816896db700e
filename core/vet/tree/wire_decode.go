package tree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// DecodeSources undoes [EncodeSources]. Each Text is a part of data.
func DecodeSources(data []byte) ([]Source, error) {
	d := newDecoder(data, sourcesMark)
	var sources []Source
	for n := d.size(); n > 0 && d.err == nil; n-- {
		sources = append(sources, Source{Path: string(d.bytes()), Text: d.bytes()})
	}
	return finish(d, sources)
}

// DecodeFiles undoes [EncodeFiles]. It refuses unknown kinds, flags and languages,
// negative lines and trees deeper than [MaxDepth]. Its memory is linear in data.
func DecodeFiles(data []byte) ([]*File, error) {
	d := newDecoder(data, filesMark)
	var files []*File
	for n := d.size(); n > 0 && d.err == nil; n-- {
		files = append(files, d.file())
	}
	return finish(d, files)
}

// A decoder reads only zeros after its first error.
type decoder struct {
	data []byte
	err  error

	// What the current file has declared and not yet used.
	nodes []Node
	kids  []*Node
	texts string

	lastLine int32
}

func newDecoder(data []byte, mark string) *decoder {
	rest, ok := bytes.CutPrefix(data, []byte(mark))
	if !ok {
		return &decoder{err: errors.New("the plugin and arcaeon are of different versions: add the plugin again")}
	}
	return &decoder{data: rest}
}

func finish[T any](d *decoder, items []T) ([]T, error) {
	d.require(len(d.data) == 0, "bytes follow its end")
	if d.err != nil {
		return nil, d.err
	}
	return items, nil
}

func (d *decoder) require(ok bool, fault string) bool {
	if !ok && d.err == nil {
		d.data, d.err = nil, fmt.Errorf("a message between vet and its plugin is damaged: %s", fault)
	}
	return ok
}

func (d *decoder) file() *File {
	d.nodes, d.kids = make([]Node, d.size()), make([]*Node, d.size())
	d.texts, d.lastLine = string(d.bytes()), 0
	f := &File{Path: d.text(), Language: Language(d.byte()), Body: d.node(1)}
	d.require(f.Language <= JavaScript, "a language is unknown")
	d.require(f.Body == nil || f.Body.Is(Block), "a file's body is no block")
	for n := d.size(); n > 0 && d.err == nil; n-- {
		f.Comments = append(f.Comments, Comment{Line: d.line(), Text: d.text()})
	}
	for n := d.size(); n > 0 && d.err == nil; n-- {
		f.Skipped = append(f.Skipped, Skip{Line: d.line(), EndLine: d.line(), Reason: d.text()})
	}
	d.require(len(d.nodes)+len(d.kids)+len(d.texts) == 0, "a file has less than it declares")
	return f
}

func (d *decoder) node(depth int) *Node {
	const tooMuch = "a file has more nodes than it declares"
	head := d.byte()
	if head == 0 || !d.require(depth <= MaxDepth, "a tree is too deep") || !d.require(len(d.nodes) > 0, tooMuch) {
		return nil
	}
	n := &d.nodes[0]
	d.nodes = d.nodes[1:]
	n.Kind, n.Line = Kind(head&kindBits-1), d.line()
	d.require(n.Kind < kinds, "a kind of node is unknown")
	if head&hasText != 0 {
		n.Text = d.text()
	}
	if head&hasDetail != 0 {
		flags := d.unsigned()
		d.require(flags < 1<<len(flagNames), "a flag is unknown")
		n.Flags, n.EndLine = Flags(flags), d.lineFrom(0)
	}
	if count := d.size(); count > 0 && d.require(count <= len(d.kids), tooMuch) {
		n.Kids, d.kids = d.kids[:count:count], d.kids[count:]
		for i := range n.Kids {
			n.Kids[i] = d.node(depth + 1)
		}
	}
	return n
}

func (d *decoder) line() int32 {
	d.lastLine = d.lineFrom(d.lastLine)
	return d.lastLine
}

func (d *decoder) lineFrom(base int32) int32 {
	zigzag := d.unsigned()
	line := int64(base) + (int64(zigzag>>1) ^ -int64(zigzag&1))
	d.require(line >= 0 && line <= math.MaxInt32, "a line is out of range")
	return int32(line)
}

func (d *decoder) text() (text string) {
	if size := d.unsigned(); d.require(size <= uint64(len(d.texts)), "a file has more text than it declares") {
		text, d.texts = d.texts[:size], d.texts[size:]
	}
	return text
}

const cutShort = "it is cut short"

func (d *decoder) bytes() (b []byte) {
	size := d.size()
	b, d.data = d.data[:size:size], d.data[size:]
	return b
}

// size reads a count of things of which each takes at least a byte of what is left.
func (d *decoder) size() int {
	if size := d.unsigned(); d.require(size <= uint64(len(d.data)), cutShort) {
		return int(size)
	}
	return 0
}

func (d *decoder) unsigned() uint64 {
	value, width := binary.Uvarint(d.data)
	if !d.require(width > 0, cutShort) {
		return 0
	}
	d.data = d.data[width:]
	return value
}

func (d *decoder) byte() (b byte) {
	if d.require(len(d.data) > 0, cutShort) {
		b, d.data = d.data[0], d.data[1:]
	}
	return b
}
