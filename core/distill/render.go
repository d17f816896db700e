package distill

import (
	"fmt"
	"math"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// caps are the most code points, items and members that a value keeps.
type caps struct{ chars, items, members int }

var (
	passes  = [...]caps{{300, 20, 200}, {150, 10, 100}, {75, 5, 50}, {37, 2, 25}, {20, 2, 12}, {20, 2, 6}, {20, 2, 4}}
	rowCaps = [...]int{40, 20, 10, 5, 4}
	noCaps  = caps{math.MaxInt, math.MaxInt, math.MaxInt}
)

// The markers that stand for a cut.
const (
	moreChars   = "...+%d more chars"
	rowsMarker  = "...+%d rows dropped..."
	droppedKeys = "__distilled_dropped_keys__"
)

// middle returns what a cap cuts from a sequence.
func middle(count, limit int) Range { return Range{limit - limit/2, count - limit/2} }

// A draft is one attempt at JSON content. Writing stops soon after it outgrows
// its room, so that a failed attempt is cheap.
type draft struct {
	room, size int
	out        []byte
	cuts       []*cut
	rows       *node // the array whose items are rows, if any
}

func (w *draft) fits() bool { return w.size <= w.room }

func (w *draft) write(text []byte) {
	w.out = append(w.out, text...)
	w.size += length(text)
}

// comma separates an item from the one before, if there is one.
func (w *draft) comma() {
	if last := w.out[len(w.out)-1]; last != '[' && last != '{' {
		w.write([]byte{','})
	}
}

func (w *draft) quote(text []byte) {
	if size := length(text); size > w.room {
		w.size += size
		return
	}
	w.write(canon.AppendString(nil, string(text)))
}

// capped writes a value with all that is in it held to the caps.
func (w *draft) capped(n *node, c caps) {
	before := w.size
	switch {
	case c == noCaps && n.container() && n.least > w.room-w.size: // or each level of nesting would try it anew
		w.size += n.least
	case n.kind() == '"':
		w.cappedString(n, c.chars)
	case !n.container():
		w.plain(n)
	case c == noCaps && n.end-n.start <= n.doc.window && w.plain(n):
	case n.kind() == '[':
		w.cappedItems(n, c.items, c)
	default:
		w.cappedItems(n, c.members, c)
	}
	if c == noCaps {
		n.least = max(n.least, w.size-before)
	}
}

// plain writes a value as canon does, unless it repeats a key.
func (w *draft) plain(n *node) bool {
	d := n.doc
	if d.parser.Parse(n.raw()) != nil {
		d.notJSON = true
	} else if d.parser.Flaws()&canon.DuplicateKey != 0 {
		return false
	}
	w.write(canon.Form{Compact: true, KeepOrder: true}.Append(nil, d.parser.Root()))
	return true
}

func (w *draft) cappedString(n *node, limit int) {
	if n.open().count <= limit {
		if n.count > w.room {
			w.size += n.count
		} else {
			w.quote(n.decoded)
		}
		return
	}
	c := suffixCut(n, n.count-limit)
	w.cuts = append(w.cuts, c)
	kept := prefix(n.decoded, limit)
	w.quote(fmt.Appendf(kept[:len(kept):len(kept)], moreChars, c.Count))
}

func suffixCut(n *node, count int) *cut {
	from := len(prefix(n.decoded, n.count-count))
	return textCut(Drop{Kind: StringTruncated, Path: n.path(), Count: count}, n.decoded, Range{from, len(n.decoded)})
}

func (w *draft) cappedItems(n *node, limit int, inner caps) {
	var gaps []Range
	if n.open().count > limit {
		gaps = append(gaps, middle(n.count, limit))
	}
	w.container(n, gaps, func(i int) { w.capped(n.child(i), inner) })
}

// container writes an open container without the items in gaps.
func (w *draft) container(n *node, gaps []Range, value func(i int)) {
	c := itemCut(n, n == w.rows, gaps)
	w.write([]byte{n.kind()})
	for i, gap := 0, 0; i < n.count && w.fits(); {
		if gap < len(gaps) && gaps[gap][0] == i {
			if n.kind() == '[' {
				w.comma()
				w.write(w.marker(n, gaps[gap][1]-i))
			} else if gap == 0 {
				w.comma()
				w.write(w.marker(n, c.Count))
			}
			i, gap = gaps[gap][1], gap+1
			continue
		}
		if w.comma(); n.kind() == '{' {
			w.quote(n.doc.key(n.members[i]))
			w.write([]byte{':'})
		}
		value(i)
		i++
	}
	w.write([]byte{closer(n.kind())})
	if c.Count > 0 && w.fits() {
		c.Path = n.path()
		w.cuts = append(w.cuts, c)
	}
}

func itemCut(n *node, rows bool, gaps []Range) *cut {
	c := &cut{Drop: Drop{Kind: ListTruncated}, of: n, items: gaps}
	if n.kind() == '{' {
		c.Kind = DictTruncated
	} else if rows {
		c.Kind = RowsDropped
	}
	for _, gap := range gaps {
		c.Count += gap[1] - gap[0]
	}
	if len(gaps) > 0 && gaps[0] != middle(n.count, n.count-c.Count) {
		c.Ranges = gaps
	}
	return c
}

// marker returns what stands for some of a container's items.
func (w *draft) marker(n *node, count int) []byte {
	switch {
	case n.kind() == '{':
		key := droppedKeys
		for n.has(key) { // as when content is distilled again
			key += "_"
		}
		return fmt.Appendf(nil, `"%s":%d`, key, count)
	case n != w.rows:
		return fmt.Appendf(nil, `"...+%d more items"`, count)
	case n.child(0).kind() == '{':
		return fmt.Appendf(nil, `{"__distilled_dropped_rows__":%d}`, count)
	}
	return fmt.Appendf(nil, `["`+rowsMarker+`"]`, count)
}

// whole tries a value uncut.
func whole(n *node, room int) *draft {
	w := &draft{room: room}
	w.capped(n, noCaps)
	return w
}
