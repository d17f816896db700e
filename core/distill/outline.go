package distill

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"math/bits"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// window is about how much JSON is parsed at a time. Parsing a large document
// in one piece would take several times its size in memory.
const window = 32 << 10

var errNotJSON = errors.New("not JSON")

// A document is a text whose brackets and quotes balance. The outline only says
// where to split it: canon judges every piece, so the text is known to be JSON
// once [document.measure] has passed over it.
type document struct {
	text   []byte
	window int
	large  map[int]outline // containers longer than the window, by their start
	rows   bool            // the root is an array of like rows
	root   *node

	parser  canon.Doc
	keys    map[uint32][]byte // those with escapes, decoded, by their start
	notJSON bool
}

// An outline divides a container's items into runs of about a window each.
type outline struct {
	end, count int
	runs       []run
}

// A run is count items with commas between them, from index first.
type run struct {
	start, end, first, count int
	items                    []Range // found on first use
}

func newDocument(text []byte, window int) (*document, error) {
	d := &document{text: bytes.Trim(text, jsonSpace), window: window, large: map[int]outline{}, keys: map[uint32][]byte{}}
	d.root = &node{doc: d, end: len(d.text)}
	switch d.root.kind() {
	case '{', '[':
		return d, d.outline()
	case '"':
		if endOfString(d.text, 0) != len(d.text) {
			return nil, errNotJSON
		}
	default:
		if len(d.text) == 0 || len(bytes.TrimLeft(d.text, "0123456789+-.EINaefilnrstuy")) > 0 {
			return nil, errNotJSON
		}
	}
	return d, nil
}

const jsonSpace = " \t\r\n"

var structural = [256]bool{'"': true, ',': true, '[': true, ']': true, '{': true, '}': true}

func (d *document) outline() error {
	type frame struct {
		start, commas, runStart, runFirst int
		runs                              []run
	}
	var stack [canon.MaxDepth + 1]frame
	var shape rowShape
	text, depth := d.text, 0
	for i := 0; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch f := &stack[depth]; text[i] {
		case '"':
			i = endOfString(text, i) - 1
		case ',':
			if f.commas++; i-f.runStart > d.window {
				f.runs = append(f.runs, run{start: f.runStart, end: i, first: f.runFirst, count: f.commas - f.runFirst})
				f.runStart, f.runFirst = i+1, f.commas
			}
		case '[', '{':
			if depth++; depth > canon.MaxDepth {
				return d.tooDeep(i)
			}
			stack[depth] = frame{start: i, runStart: i + 1}
		default:
			count := f.commas + 1
			if f.commas == 0 && blank(text[f.start+1:i]) {
				count = 0
			}
			if i-f.start >= d.window && count > 0 {
				d.large[f.start] = outline{i + 1, count, append(f.runs, run{start: f.runStart, end: i, first: f.runFirst, count: count - f.runFirst})}
			}
			if depth--; depth == 1 {
				shape.add(text[f.start], count)
			} else if depth == 0 && i == len(text)-1 {
				d.rows = text[0] == '[' && shape.alike(count)
				return nil
			} else if depth == 0 {
				return errNotJSON
			}
		}
	}
	return errNotJSON
}

// tooDeep tells deep JSON from other text with many brackets.
func (d *document) tooDeep(at int) error {
	var syntax *canon.SyntaxError
	if _, err := canon.Parse(d.text[:at]); errors.As(err, &syntax) && syntax.Unfinished {
		return canon.ErrTooDeep
	}
	return errNotJSON
}

// rowShape surveys the containers just inside the root.
type rowShape struct {
	objects, arrays int
	lengths         []int
}

func (s *rowShape) add(kind byte, length int) {
	if kind == '{' {
		s.objects++
	} else if s.arrays++; len(s.lengths) <= 2 && !slices.Contains(s.lengths, length) {
		s.lengths = append(s.lengths, length)
	}
}

func (s *rowShape) alike(count int) bool {
	return count >= 2 && (s.objects == count || s.arrays == count && len(s.lengths) <= 2)
}

func blank(text []byte) bool { return len(bytes.TrimLeft(text, jsonSpace)) == 0 }

// endOfString returns the offset after the string that opens at i, which is
// past the end of text if the string never closes.
func endOfString(text []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i++; i < len(text); {
		if i+8 <= len(text) {
			w := binary.LittleEndian.Uint64(text[i:])
			quotes, slashes := w^ones*'"', w^ones*'\\'
			found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & highs
			if found == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(found) >> 3
		}
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
		i++
	}
	return len(text) + 1
}

// eachRun calls do for each run, on several cores, with a view of d that it may split.
func (d *document) eachRun(runs []run, do func(view *document, r run)) {
	if len(runs) == 1 {
		do(d, runs[0])
		return
	}
	parallel.Each(len(runs), func(view *document, k int) {
		view.text, view.large = d.text, d.large
		do(view, runs[k])
	})
}

// split yields what lies between the commas of text[start:end], trimmed.
func (d *document) split(start, end int) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		text, depth := d.text[:end], 0
		for i := start; i < end; i++ {
			if !structural[text[i]] {
				continue
			}
			switch text[i] {
			case '"':
				i = endOfString(text, i) - 1
			case '[', '{':
				if o, ok := d.large[i]; ok {
					i = o.end - 1
				} else {
					depth++
				}
			case ',':
				if depth == 0 {
					if !yield(d.trimmed(start, i)) {
						return
					}
					start = i + 1
				}
			default:
				depth--
			}
		}
		yield(d.trimmed(start, end))
	}
}

func (d *document) trimmed(start, end int) Range {
	const spaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'
	for start < end && spaces>>d.text[start]&1 != 0 {
		start++
	}
	for start < end && spaces>>d.text[end-1]&1 != 0 {
		end--
	}
	d.notJSON = d.notJSON || start == end
	return Range{start, end}
}
