package tree

import (
	"encoding/binary"
	"slices"
	"sync"
)

// A Source is a file for a front end to lower, with its bytes as they are on disk.
type Source struct {
	Path string
	Text []byte
}

// A message starts with a mark of what it holds. Changing a layout or the number
// of a Kind or flag needs new marks, since plugins are installed apart.
const (
	sourcesMark = "vet sources 1\n"
	filesMark   = "vet files 1\n"
)

// A node starts with a byte that is 0 for nil, or else its Kind plus one and
// these bits, which say which fields follow.
const (
	hasText   = 1 << 6
	hasDetail = 1 << 7 // Flags and EndLine
	kindBits  = hasText - 1
)

// EncodeSources makes the request of a front end that is a plugin.
func EncodeSources(sources []Source) []byte {
	size := len(sourcesMark) + binary.MaxVarintLen64
	for _, s := range sources {
		size += len(s.Path) + len(s.Text) + 2*binary.MaxVarintLen32
	}
	out := appendSize(append(make([]byte, 0, size), sourcesMark...), len(sources))
	for _, s := range sources {
		out = appendText(appendText(out, s.Path), s.Text)
	}
	return out
}

// EncodeFiles makes the reply of a front end that is a plugin. No file may be nil.
func EncodeFiles(files []*File) []byte {
	parts := make([][]byte, len(files))
	for i, f := range files {
		parts[i] = EncodeFile(f)
	}
	return JoinFiles(parts)
}

// EncodeFile encodes one file for [JoinFiles], so that a front end need not keep
// its trees. It is safe for concurrent use.
func EncodeFile(f *File) []byte {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	*e = encoder{shape: e.shape[:0], texts: e.texts[:0]}
	e.file(f)
	out := make([]byte, 0, 3*binary.MaxVarintLen32+len(e.texts)+len(e.shape))
	out = appendSize(appendSize(out, e.nodes), e.kids)
	return append(appendText(out, e.texts), e.shape...)
}

// JoinFiles is [EncodeFiles] for the results of [EncodeFile].
func JoinFiles(parts [][]byte) []byte {
	head := appendSize([]byte(filesMark), len(parts))
	return slices.Concat(slices.Concat([][]byte{head}, parts)...)
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// An encoder keeps a file's texts apart and counts its nodes, so that decoding
// takes a few allocations whatever the size.
type encoder struct {
	shape, texts []byte
	nodes, kids  int
	lastLine     int32
}

func (e *encoder) file(f *File) {
	e.text(f.Path)
	e.shape = append(e.shape, byte(f.Language))
	e.node(f.Body)
	e.shape = appendSize(e.shape, len(f.Comments))
	for _, c := range f.Comments {
		e.line(c.Line)
		e.text(c.Text)
	}
	e.shape = appendSize(e.shape, len(f.Skipped))
	for _, s := range f.Skipped {
		e.line(s.Line)
		e.line(s.EndLine)
		e.text(s.Reason)
	}
}

func (e *encoder) node(n *Node) {
	if n == nil {
		e.shape = append(e.shape, 0)
		return
	}
	e.nodes++
	e.kids += len(n.Kids)
	head := byte(n.Kind) + 1
	if n.Text != "" {
		head |= hasText
	}
	if n.Flags != 0 || n.EndLine != 0 {
		head |= hasDetail
	}
	e.shape = append(e.shape, head)
	e.line(n.Line)
	if head&hasText != 0 {
		e.text(n.Text)
	}
	if head&hasDetail != 0 {
		e.shape = binary.AppendUvarint(e.shape, uint64(n.Flags))
		e.shape = binary.AppendVarint(e.shape, int64(n.EndLine))
	}
	e.shape = appendSize(e.shape, len(n.Kids))
	for _, kid := range n.Kids {
		e.node(kid)
	}
}

// line writes the step from the last line, which is nearly always one byte.
func (e *encoder) line(line int32) {
	e.shape = binary.AppendVarint(e.shape, int64(line)-int64(e.lastLine))
	e.lastLine = line
}

func (e *encoder) text(text string) {
	e.shape = appendSize(e.shape, len(text))
	e.texts = append(e.texts, text...)
}

func appendSize(out []byte, size int) []byte { return binary.AppendUvarint(out, uint64(size)) }

func appendText[T string | []byte](out []byte, text T) []byte {
	return append(appendSize(out, len(text)), text...)
}
