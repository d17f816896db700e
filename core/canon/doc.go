// Package canon reads JSON and writes it in the canonical form that ledgers,
// pins and digests hash.
//
// The form is the output of CPython's
// json.dumps(v, sort_keys=True, ensure_ascii=False):
//
//   - Items are separated by ", " and keys followed by ": ". There is no other
//     space. The compact form drops those two spaces as well.
//   - Keys are in code point order, at every depth.
//   - Strings use only the escapes \" \\ \b \f \n \r \t and, for the other
//     control characters, \u00xx. A lone surrogate takes its three-byte form.
//   - A number without ".", "e" or "E" is an integer of any length; -0 is 0.
//   - Any other number is the nearest float64, in its shortest digits. From
//     1e-4 up to 1e16, and for zero, it is plain and has a fraction (1.0);
//     elsewhere it looks like 2.5e-07.
//   - NaN, Infinity and -Infinity are read and written as spelled.
//
// Numbers never pass through a Go type on the way, so 1.0 stays distinct from
// 1, and a 30-digit integer keeps its digits.
//
// Parsing fails only for text that is not JSON or is past a limit. Whatever
// else makes a document unfit to hash is reported as its [Flaws], because a
// verifier has to describe such documents while a writer has to refuse them.
package canon

import (
	"errors"
	"fmt"
	"slices"
)

// Limits on a document.
const (
	MaxDepth = 512     // nested objects and arrays
	MaxSize  = 1 << 30 // bytes
)

// Errors for a document that is past a limit.
var (
	ErrTooDeep  = errors.New("nested more than 512 deep")
	ErrTooLarge = errors.New("larger than 1 GiB")
)

// A SyntaxError says where a text stops being JSON.
type SyntaxError struct {
	Offset int // of the first byte that does not fit
	// Unfinished is true if the text is the start of a value and merely ends
	// too soon.
	Unfinished bool
}

func (e *SyntaxError) Error() string {
	if e.Unfinished {
		return "not JSON: the text ends before the value does"
	}
	return fmt.Sprintf("not JSON: unexpected character at byte %d", e.Offset+1)
}

// A Doc is one parsed JSON text. The zero Doc is ready for [Doc.Parse], and
// reusing one avoids all allocation. It is not safe for concurrent use.
type Doc struct {
	src    []byte // a copy of the text, followed by zeros: see padding
	stops  []byte // a bit for each byte of src: see markStops
	spaces uint64 // the bytes that may stand between tokens, as bits
	nodes  []node // in document order; nodes[0] is the root

	// order holds, for each object, its member count followed by its members'
	// node indexes in key order.
	order []uint32
	open  []uint32 // members of the objects still being read

	// What earlier documents suggest about this one. Both are checked before use.
	guesses [32]keyGuess // by node index
	hints   [64]orderHint

	flaws     Flaws
	duplicate uint32 // the node that repeats a key
	lossy     [2]int // where the number flagged LossyNumber lies
	scratch   [2][]byte
}

// A node is the root, a member of an object, or a container in an array.
// Scalars in arrays have none, so long vectors of numbers cost no memory.
type node struct {
	prefix     uint64 // first 8 bytes of the decoded key, big-endian
	key        uint32 // offset of the key's opening quote
	start, end uint32 // of the value
	after      uint32 // index of the first node outside this one
	order      uint32 // for an object, its index in Doc.order
	differs    difference
}

// A difference is a way in which text departs from canonical form. Text with
// none is copied to the output instead of being rebuilt.
type difference uint32

const (
	spelling    difference = 1 << iota // of a value: spaces, escapes or digits
	keySpelling                        // of a member's key and colon
	keyOrder
	omitted // a Form leaves the member out
)

// padding is the least number of zeros after the text. A zero fits no JSON
// token, so the scanner needs no test for the end, and can load whole words.
const padding = 64

// Parse parses one JSON text.
func Parse(text []byte) (*Doc, error) {
	d := new(Doc)
	if err := d.Parse(text); err != nil {
		return nil, err
	}
	return d, nil
}

// Parse replaces d's content with a copy of text, which makes every [Value]
// taken from d invalid. The error is a [*SyntaxError], [ErrTooDeep] or
// [ErrTooLarge].
func (d *Doc) Parse(text []byte) error {
	if len(text) > MaxSize {
		d.nodes, d.flaws = d.nodes[:0], 0
		return ErrTooLarge
	}
	validUTF8 := d.load(text, lineSpaces|1<<'\n')
	end := d.parseAt(d.skipSpace(0))
	if !validUTF8 {
		d.flaws |= InvalidUTF8
	}
	if end < 0 || d.skipSpace(end) != len(text) {
		return d.fail(0, len(text), end)
	}
	return nil
}

// lineSpaces is the white space of JSON, but for LF, as a set of bits.
const lineSpaces = 1<<' ' | 1<<'\t' | 1<<'\r'

func (d *Doc) load(text []byte, spaces uint64) (validUTF8 bool) {
	marked := len(text)&^63 + 64
	if size := marked + padding; cap(d.src) < size {
		d.src = slices.Grow(d.src[:0], size)
		d.stops = make([]byte, cap(d.src)/8)
	}
	d.src, d.spaces = d.src[:marked+padding], spaces
	copy(d.src, text)
	*(*[padding]byte)(d.src[len(text):]) = [padding]byte{}
	return markStops(d.stops, d.src[:marked])
}

// parseAt scans the root value.
func (d *Doc) parseAt(start int) (end int) {
	d.nodes, d.order, d.open, d.flaws = append(d.nodes[:0], node{}), d.order[:0], d.open[:0], 0
	return d.value(0, start, 0)
}

// fail returns the error for d.src[start:end], whose scan either failed or left
// something over at stop.
func (d *Doc) fail(start, end, stop int) error {
	d.nodes, d.flaws = d.nodes[:0], 0
	if tooDeep(d.src[start:end]) {
		return ErrTooDeep
	}
	if stop >= 0 {
		stop = failAt(d.skipSpace(stop))
	}
	return &SyntaxError{Offset: min(^stop, end) - start, Unfinished: ^stop >= end}
}

// Root returns the document's value, which is [Absent] after a failed Parse.
func (d *Doc) Root() Value {
	if len(d.nodes) == 0 {
		return Value{}
	}
	return d.valueOf(0)
}
