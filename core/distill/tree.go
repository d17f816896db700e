package distill

import (
	"bytes"
	"iter"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"
)

// A node is a value in a document. Only the values that are looked at have one.
type node struct {
	doc        *document
	parent     *node
	index      int // in the parent
	start, end int
	least      int // its size uncut is known to be no less
	*contents      // nil until it is opened
}

type contents struct {
	count    int // of items, or of a string's code points
	children map[int]*node
	runs     []run  // of a container
	decoded  []byte // of a string
	object
}

func (n *node) raw() []byte { return n.doc.text[n.start:n.end] }

// kind returns the value's first byte.
func (n *node) kind() byte {
	if n.start == n.end {
		return 0
	}
	return n.doc.text[n.start]
}

func (n *node) container() bool { return n.kind() == '[' || n.kind() == '{' }

// open finds what is in a string or a container.
func (n *node) open() *contents {
	if n.contents != nil {
		return n.contents
	}
	n.contents = &contents{}
	d := n.doc
	if n.kind() == '"' {
		n.decoded = d.decode(n.raw())
		n.count = length(n.decoded)
		return n.contents
	}
	o, large := d.large[n.start]
	if !n.container() || d.text[n.end-1] != closer(n.kind()) || large && o.end != n.end {
		d.notJSON = true
		return n.contents
	}
	if !large && !blank(d.text[n.start+1:n.end-1]) {
		items := slices.Collect(d.split(n.start+1, n.end-1))
		o = outline{count: len(items), runs: []run{{n.start + 1, n.end - 1, 0, len(items), items}}}
	}
	n.children, n.runs, n.count = map[int]*node{}, o.runs, o.count
	if n.kind() == '{' {
		n.object = d.readObject(o)
		n.count = len(n.members)
	}
	return n.contents
}

func closer(opener byte) byte { return opener + '}' - '{' } // and so for "["

// child returns an open container's item, or its member's value.
func (n *node) child(i int) *node {
	if c := n.children[i]; c != nil {
		return c
	}
	var at Range
	if n.kind() == '{' {
		at = n.doc.value(n.members[i])
	} else {
		r := &n.runs[sort.Search(len(n.runs), func(k int) bool { return n.runs[k].first > i })-1]
		if r.items == nil {
			r.items = slices.Collect(n.doc.split(r.start, r.end))
		}
		at = r.items[i-r.first]
	}
	n.children[i] = &node{doc: n.doc, parent: n, index: i, start: at[0], end: at[1]}
	return n.children[i]
}

// texts yields the index and text of each item or member in a run of an open
// container. Members go by their numbers, as a repeated key moves them.
func (n *node) texts(view *document, r run) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		i := r.first
		if n.kind() == '{' {
			for ; i < min(r.first+r.count, n.count); i++ {
				if m := n.members[i]; !yield(i, view.text[m.start:m.end]) {
					return
				}
			}
			return
		}
		for at := range view.split(r.start, r.end) {
			if !yield(i, view.text[at[0]:at[1]]) {
				return
			}
			i++
		}
	}
}

func (n *node) path() string {
	if path := n.appendPath(nil); len(path) > 0 {
		return string(path)
	}
	return "$"
}

func (n *node) appendPath(dst []byte) []byte {
	if n.parent == nil {
		return dst
	}
	return n.parent.appendStep(n.parent.appendPath(dst), n.index)
}

// appendStep makes n's path that of its child.
func (n *node) appendStep(path []byte, i int) []byte {
	if n.kind() == '[' {
		return append(strconv.AppendInt(append(path, '['), int64(i), 10), ']')
	}
	if len(path) > 0 {
		path = append(path, '.')
	}
	return append(path, n.doc.key(n.members[i])...)
}

// decode returns the content of a string, which is a copy only if it has escapes.
func (d *document) decode(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 && len(quoted) >= 2 {
		return quoted[1 : len(quoted)-1]
	}
	out := make([]byte, 0, len(quoted))
	var scratch []byte
	for piece := range d.stringPieces(quoted) {
		scratch = append(append(append(scratch[:0], '"'), piece...), '"')
		d.notJSON = d.parser.Parse(scratch) != nil || d.notJSON
		out = d.parser.Root().AppendText(out)
	}
	return out
}

// stringPieces splits what is between a string's quotes, and never inside a
// character, an escape or a surrogate pair.
func (d *document) stringPieces(quoted []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(quoted) < 2 || quoted[len(quoted)-1] != '"' {
			d.notJSON = true
			return
		}
		for rest := quoted[1 : len(quoted)-1]; len(rest) > 0; {
			i, limit := 0, min(d.window, len(rest))
			for i < limit {
				if plain := bytes.IndexByte(rest[i:limit], '\\'); plain >= 0 {
					i += plain + escapeLength(rest[i+plain:])
				} else {
					i = limit
				}
			}
			for i = min(i, len(rest)); i < len(rest) && !utf8.RuneStart(rest[i]); {
				i++
			}
			if !yield(rest[:i]) {
				return
			}
			rest = rest[i:]
		}
	}
}

func escapeLength(s []byte) int {
	switch {
	case len(s) < 6 || s[1] != 'u':
		return 2
	case s[2]|0x20 == 'd' && bytes.IndexByte([]byte("89abAB"), s[3]) >= 0 && bytes.HasPrefix(s[6:], []byte(`\u`)):
		return 12
	}
	return 6
}
