package distill

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// locate completes a receipt of the Python release with the sentences that it
// would have kept. doubt, if set, says why a mismatch would not make it false.
func (o *original) locate(query string) (doubt string) {
	r := o.receipt
	switch {
	case r.Strategy == Text && o.text == nil:
		return "its cuts were made in the Python release's own spelling of JSON, and cannot be made again"
	case len(r.Drops) != 1 || r.Drops[0].Kind != SentencesDropped || r.SentencesKept != nil:
		return ""
	}
	s := splitSentences(o.text)
	taken := slices.Sorted(slices.Values(s.choose(roomFor(r.Budget), wantedBy(Options{Query: query}))))
	r.SentencesKept = complement(gapsBetween(taken, s.count()), s.count())
	return "it does not say which sentences were kept; give the query that it was cut with"
}

// rebuilt yields, as JSON, each content that the drops can leave: a receipt says
// what was cut, but not which marker stands for it. The drops have to be true.
// Where a receipt allows more than is yielded, doubt says so.
func (o *original) rebuilt(doubt *string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, text := range o.rebuiltTexts() {
			if !yield(canon.AppendString(nil, string(text))) {
				return
			}
		}
		if o.doc == nil {
			return
		}
		b := rebuilder{draft: draft{room: math.MaxInt}, drops: map[string]Drop{}, doubt: doubt}
		for _, drop := range o.receipt.Drops {
			if b.drops[drop.Path] = drop; drop.Kind == RowsDropped {
				b.rows = o.doc.root
			}
			if len(o.doc.root.at(nil, []byte(drop.Path))) > 1 {
				*doubt = fmt.Sprintf("the path %q has more than one meaning; give the query that it was cut with, if any", drop.Path)
			}
		}
		if b.value(o.doc.root); b.applied == len(o.receipt.Drops) {
			yield(b.out)
		}
	}
}

// rebuiltTexts returns the contents that are text.
func (o *original) rebuiltTexts() [][]byte {
	drops, text := o.receipt.Drops, o.text
	if len(drops) == 0 && text != nil {
		s := splitSentences(text)
		return [][]byte{text, s.joined([]Range{{0, s.count()}})}
	}
	if len(drops) != 1 {
		return nil
	}
	drop := drops[0]
	if drop.Kind == TextDropped && drop.Path == "$" && o.doc != nil {
		text = whole(o.doc.root, math.MaxInt).out
	} else if text == nil || o.inText(drop) == nil {
		return nil
	}
	t := readTable(text)
	switch {
	case drop.Kind == SentencesDropped:
		return [][]byte{splitSentences(text).joined(o.receipt.SentencesKept)}
	case drop.Kind == RowsDropped:
		gap := t.middle(t.rows - drop.Count)
		return [][]byte{slices.Concat(text[:gap[0]], fmt.Appendf(nil, rowsMarker, drop.Count), text[gap[1]:])}
	case !within(drop.Ranges, len(text)):
		return nil
	}
	return [][]byte{
		marked(text, drop.Ranges, excerpt{text: text}.appendMarker),
		marked(text, drop.Ranges, excerpt{text: text, header: t.header}.appendMarker),
		marked(text, drop.Ranges, func(out []byte, _ Range) []byte { return append(out, "..."...) }),
		marked(text, drop.Ranges, func(out []byte, gap Range) []byte {
			if limit := rowCaps[len(rowCaps)-1]; t.rows > limit && gap == t.middle(limit) {
				return fmt.Appendf(out, rowsMarker, t.rows-limit)
			}
			return fmt.Appendf(out, moreChars, length(text[gap[0]:gap[1]]))
		}),
	}
}

// marked returns text with a marker in place of each gap.
func marked(text []byte, gaps []Range, marker func(out []byte, gap Range) []byte) (out []byte) {
	from := 0
	for _, gap := range gaps {
		out, from = marker(append(out, text[from:gap[0]]...), gap), gap[1]
	}
	return append(out, text[from:]...)
}

// joined returns the kept sentences, with a marker between two stretches.
func (s sentences) joined(kept []Range) []byte {
	var pieces [][]byte
	for k, stretch := range kept {
		if k > 0 {
			pieces = append(pieces, []byte(elision))
		}
		for i := stretch[0]; i < stretch[1]; i++ {
			pieces = append(pieces, s.at(i))
		}
	}
	return bytes.Join(pieces, []byte(" "))
}

// A rebuilder writes JSON less the drops.
type rebuilder struct {
	draft
	drops   map[string]Drop // by path
	applied int
	doubt   *string
}

func (b *rebuilder) value(n *node) {
	if !shrinks(n) || len(b.drops) == 0 {
		b.capped(n, noCaps)
		return
	}
	drop := b.drops[n.path()]
	c := n.cutOf(drop)
	if drop.Count == 0 || c == nil || c.Kind != drop.Kind {
		c = &cut{}
	} else {
		b.applied++
	}
	switch {
	case n.container():
		if c.Kind == DictTruncated && n.has(droppedKeys) {
			*b.doubt = "it has the key " + droppedKeys + ", which the Python release overwrote"
		}
		b.container(n, c.items, func(i int) { b.value(n.child(i)) })
	case c.Kind == StringTruncated:
		b.cappedString(n, n.count-c.Count)
	default:
		if len(c.Ranges) == 1 && c.Ranges[0][1] == len(n.decoded) {
			*b.doubt = fmt.Sprintf("the cut at %q can have either of two markers; give the query that it was cut with, if any", drop.Path)
		}
		b.quote(marked(n.decoded, c.Ranges, excerpt{text: n.decoded}.appendMarker))
	}
}
