package distill

import (
	"fmt"
	"math"
)

// cutDocument cuts JSON. mayFit is false inside a string, whose own size decides
// whether it is left as it is.
func (j job) cutDocument(d *document, mayFit bool) (c cutting, err error) {
	strategy, rows := JSON, (*node)(nil)
	if j.Hint == Tabular && d.root.kind() != '[' {
		if _, _, err = d.measure(d.root, nil); err == nil {
			err = fmt.Errorf("%w: tabular takes an array or the text of a table; leave the hint out", ErrHint)
		}
		return c, err
	}
	if j.Hint == Tabular || j.Hint == "" && d.rows {
		strategy, rows = Tabular, d.root
	}
	if w := j.draft(d.root, rows, mayFit); w != nil {
		c = cutting{json: w.out, cuts: w.cuts}
	} else {
		text := whole(d.root, math.MaxInt).out
		out, gaps := excerpt{text: text}.start(j.room)
		c = cutting{text: out, cuts: []*cut{rangeCut("$", text, gaps)}}
	}
	c.strategy = strategy
	c.full, c.size, err = d.measure(d.root, c.cuts)
	return c, err
}

// draft returns the first way to write the value that fits, or nil if the room
// is too small for any.
func (j job) draft(root, rows *node, mayFit bool) *draft {
	room := j.room
	var w *draft
	try := func(write func()) bool {
		w = &draft{room: room, rows: rows}
		write()
		return w.fits() || root.doc.notJSON
	}
	if root.kind() == '"' { // its quotes and escapes do not count
		room = math.MaxInt
		for _, c := range passes {
			if try(func() { w.capped(root, c) }); length(root.doc.decode(w.out)) <= j.room && !j.Fill {
				return w
			}
		}
		room = j.room
	}
	if mayFit && try(func() { w.capped(root, noCaps) }) {
		return w
	}
	for i := 0; !j.Fill && rows != nil && i < len(rowCaps); i++ {
		if try(func() { w.cappedItems(root, rowCaps[i], noCaps) }) {
			return w
		}
	}
	for i := 0; !j.Fill && rows == nil && i < len(passes); i++ {
		if try(func() { w.capped(root, passes[i]) }) {
			return w
		}
	}
	if room > len(`"..."`) && try(func() { w.fill(root, room, j.want) }) {
		return w
	}
	return nil
}
