package canon

import (
	"iter"
	"strconv"
)

// A Kind is a type of JSON value.
type Kind uint8

// The kinds. Absent is that of the zero [Value].
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Value is part of a [Doc], and is valid until that Doc parses another text.
// Its methods give a zero result for a value of the wrong kind, so look-ups can
// be chained.
type Value struct {
	doc        *Doc
	start, end uint32
	node       uint32 // meaningless for a scalar in an array
}

func (d *Doc) valueOf(index uint32) Value {
	n := &d.nodes[index]
	return Value{d, n.start, n.end, index}
}

// Kind returns v's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	switch v.doc.src[v.start] {
	case '{':
		return Object
	case '"':
		return String
	case '[':
		return Array
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

// Unset reports whether v is absent or null, which most formats treat alike.
func (v Value) Unset() bool { return v.doc == nil || v.is('n') }

// is reports whether v starts with c. It is the cheap test for one kind.
func (v Value) is(c byte) bool { return v.doc != nil && v.doc.src[v.start] == c }

// Flaws returns those of the document that v is part of.
func (v Value) Flaws() Flaws {
	if v.doc == nil {
		return 0
	}
	return v.doc.flaws
}

// Raw returns v as it is spelled in the document. Do not change the bytes.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	return v.doc.src[v.start:v.end:v.end]
}

// Text returns the content of a string.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return string(v.doc.decoded(v.Raw(), 0))
}

// AppendText appends the content of a string to dst.
func (v Value) AppendText(dst []byte) []byte {
	if !v.is('"') {
		return dst
	}
	return appendDecoded(dst, v.Raw())
}

// Int returns the value of an integer that fits an int64. 1.0 is no integer.
func (v Value) Int() (n int64, ok bool) {
	n, err := strconv.ParseInt(string(v.Raw()), 10, 64)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Len returns the number of an object's members.
func (v Value) Len() int {
	if !v.is('{') {
		return 0
	}
	return int(v.doc.order[v.doc.nodes[v.node].order])
}

// Get returns an object's member, or the last one if the key is repeated.
func (v Value) Get(key string) Value {
	if !v.is('{') {
		return Value{}
	}
	d, prefix := v.doc, prefixOf(key)
	members := d.sorted(v.node)
	for i := len(members) - 1; i >= 0; i-- {
		n := &d.nodes[members[i]]
		if n.prefix < prefix {
			break
		}
		if n.prefix != prefix {
			continue
		}
		// The prefix is all of a key this short, unless a zero in it is padding.
		short := uint(len(key)-1) < 8 && key[len(key)-1] != 0 && int(n.start-n.key) == len(key)+len(`"": `) && n.differs&keySpelling == 0
		if short || string(d.key(members[i], 0)) == key {
			return d.valueOf(members[i])
		}
	}
	return Value{}
}

// Members returns an object's keys and values, in document order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		d := v.doc
		for member := v.node + 1; member < d.nodes[v.node].after; member = d.nodes[member].after {
			if !yield(string(d.key(member, 0)), d.valueOf(member)) {
				return
			}
		}
	}
}

// Items returns an array's values.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for items := v.doc.items(v.node); items.more; {
			if item, _ := items.next(); !yield(item) {
				return
			}
		}
	}
}

// A cursor walks an array, scanning again the items that have no node.
type cursor struct {
	doc  *Doc
	at   int
	node uint32 // of the next container
	more bool
}

func (d *Doc) items(array uint32) cursor {
	at, more, _ := d.firstItem(int(d.nodes[array].start), ']')
	return cursor{d, at, array + 1, more}
}

func (c *cursor) next() (item Value, differs difference) {
	d := c.doc
	if first := d.src[c.at]; first == '{' || first == '[' {
		item, differs = d.valueOf(c.node), d.nodes[c.node].differs
		c.node = d.nodes[c.node].after
	} else {
		var end int
		end, differs = d.scalar(c.at)
		item = Value{doc: d, start: uint32(c.at), end: uint32(end)}
	}
	c.at, c.more, _ = d.nextItem(int(item.end), ']')
	return item, differs
}
