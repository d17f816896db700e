package distill

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func measureText(text []byte) Measure { return Measure{canon.DigestBytes(text), len(text)} }

// measureContent returns what a receipt says of content, which is JSON, and its length.
func measureContent(content []byte) (m Measure, size int, err error) {
	d, err := newDocument(content, window)
	if err != nil {
		return m, 0, err
	}
	if m, size, err = d.measure(d.root, nil); err == nil && d.root.kind() == '"' {
		return measureText(d.root.open().decoded), d.root.count, nil
	}
	return m, size, err
}

// Recount holds a receipt against the original input. It reports whether Full
// is the input's and, if so, the indexes of the drops that are not what the
// input has at their place. Dropped sentences that the receipt does not locate
// are taken to be those that go when there is no query.
func Recount(input []byte, r *Receipt) (fullMatches bool, badDrops []int, err error) {
	if input, err = admit(input); err != nil {
		return false, nil, err
	}
	o := original{receipt: r, text: input}
	if !o.find() {
		return false, nil, nil
	}
	for i, drop := range r.Drops {
		if !slices.ContainsFunc(o.candidates(drop), func(c *cut) bool {
			if c.of == nil {
				measureTexts([]*cut{c})
			} else if _, _, err := o.doc.measure(c.of, []*cut{c}); err != nil {
				return false
			}
			return c.Kind == drop.Kind && c.Digest == drop.Digest && c.Bytes == drop.Bytes && c.Count == drop.Count
		}) {
			badDrops = append(badDrops, i)
		}
	}
	return true, badDrops, nil
}

// An original is the value that a receipt is about: a string, JSON, or both if
// the string holds JSON.
type original struct {
	receipt *Receipt
	text    []byte
	doc     *document
}

func parsed(text []byte) (*document, Measure, error) {
	d, err := newDocument(text, window)
	if err != nil {
		return nil, Measure{}, err
	}
	m, _, err := d.measure(d.root, nil)
	return d, m, err
}

// find reads the input in the way that gives the receipt's Full, if any does.
func (o *original) find() bool {
	if measureText(o.text) != o.receipt.Full {
		d, m, err := parsed(o.text)
		if err != nil {
			return false
		}
		if d.root.kind() != '"' {
			o.text, o.doc = nil, d
			return m == o.receipt.Full
		}
		if o.text = d.root.open().decoded; measureText(o.text) != o.receipt.Full {
			return false
		}
	}
	if d, _, err := parsed(trim(o.text)); err == nil {
		o.doc = d
	}
	return true
}

// candidates returns the cuts that a drop can mean. There may be several, as a
// key may hold a dot.
func (o *original) candidates(drop Drop) (cuts []*cut) {
	if drop.Count < 1 {
		return nil
	}
	if o.text != nil {
		cuts = append(cuts, o.inText(drop))
	}
	if o.doc != nil {
		if drop.Kind == TextDropped && drop.Path == "$" {
			cuts = append(cuts, checkedRangeCut(drop, whole(o.doc.root, math.MaxInt).out))
		}
		for _, n := range o.doc.root.at(nil, []byte(drop.Path)) {
			cuts = append(cuts, n.cutOf(drop))
		}
	}
	return slices.DeleteFunc(cuts, func(c *cut) bool { return c == nil })
}

func (o *original) inText(drop Drop) *cut {
	switch {
	case drop.Kind == TextDropped && drop.Path == textPath:
		return checkedRangeCut(drop, o.text)
	case drop.Kind == RowsDropped && drop.Path == "$":
		if t := readTable(o.text); drop.Count <= t.rows {
			return t.rowCut(t.rows - drop.Count)
		}
	case drop.Kind == SentencesDropped && drop.Path == textPath:
		s, kept := splitSentences(o.text), o.receipt.SentencesKept
		if kept == nil {
			return s.cut(gapsBetween(slices.Sorted(slices.Values(s.choose(roomFor(o.receipt.Budget), wanted{}))), s.count()))
		}
		if within(kept, s.count()) {
			return s.cut(complement(kept, s.count()))
		}
	}
	return nil
}

func (n *node) cutOf(drop Drop) *cut {
	if !shrinks(n) {
		return nil
	}
	switch count := n.open().count; {
	case drop.Count > count:
	case n.kind() == '"' && drop.Kind == TextDropped:
		return checkedRangeCut(drop, n.decoded)
	case n.kind() == '"':
		return suffixCut(n, drop.Count)
	case drop.Ranges == nil:
		return itemCut(n, drop.Kind == RowsDropped, []Range{middle(count, count-drop.Count)})
	case within(drop.Ranges, count):
		return itemCut(n, drop.Kind == RowsDropped, drop.Ranges)
	}
	return nil
}

func checkedRangeCut(drop Drop, text []byte) *cut {
	if !within(drop.Ranges, len(text)) {
		return nil
	}
	return rangeCut(drop.Path, text, drop.Ranges)
}

// within reports whether ranges rise, and end by count.
func within(ranges []Range, count int) bool {
	from := 0
	for _, r := range ranges {
		if r[0] < from || r[1] < r[0] || r[1] > count {
			return false
		}
		from = r[1]
	}
	return true
}

// at returns the values, from n down, whose path is want.
func (n *node) at(path, want []byte) (found []*node) {
	if bytes.Equal(path, want) || len(path) == 0 && string(want) == "$" {
		found = append(found, n)
	}
	if !n.container() {
		return found
	}
	from, to := 0, n.open().count
	if n.kind() == '[' {
		index, _, _ := bytes.Cut(bytes.TrimPrefix(want[len(path):], []byte("[")), []byte("]"))
		i, err := strconv.Atoi(string(index))
		if err != nil || i < 0 || i >= to {
			return found
		}
		from, to = i, i+1
	}
	for i := from; i < to; i++ {
		if next := n.appendStep(path, i); bytes.HasPrefix(want, next) {
			found = append(found, n.child(i).at(next, want)...)
		}
	}
	return found
}
