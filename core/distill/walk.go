package distill

import "slices"

// A walker sends values to a stream in canonical order. It looks inside only
// those that are large or may hold a cut.
type walker struct {
	doc *document
	*stream
	cuts map[*node]*cut
}

func (w *walker) value(n *node, to target) {
	switch {
	case n.kind() == '"':
		w.literal('"', to)
		for piece := range w.doc.stringPieces(n.raw()) {
			w.inside('"', piece, to)
		}
		w.literal('"', to)
	case n.container():
		w.container(n, to)
	default:
		w.inside('[', n.raw(), to)
	}
}

func (w *walker) container(n *node, to target) {
	n.open()
	l := listing{walker: w, of: n, cut: w.cuts[n], to: to}
	both := l.target(l.cut != nil)
	w.literal(n.kind(), both)
	if n.kind() == '{' {
		l.members()
	} else {
		l.items()
	}
	l.flush()
	w.literal(closer(n.kind()), both)
}

// A listing sends the inside of one container, small neighbours together.
type listing struct {
	*walker
	of  *node
	cut *cut
	to  target

	group             []byte
	groupCut          bool
	started, cutBegun bool
	fetched           byte // keeps the reads that warm the cache from being compiled away
}

func (l *listing) target(cut bool) target {
	if cut {
		return target{l.to.whole, l.cut.sink}
	}
	return l.to
}

// next sends the commas that come before an item, and returns where it goes.
func (l *listing) next(cut bool) target {
	if l.started {
		l.literal(',', l.to)
	}
	if cut && l.cutBegun {
		l.literal(',', target{cut: l.cut.sink})
	}
	l.started, l.cutBegun = true, l.cutBegun || cut
	return l.target(cut)
}

func (l *listing) flush() {
	if len(l.group) > 0 {
		l.inside(l.of.kind(), l.group[1:], l.next(l.groupCut))
		l.group = l.group[:0]
	}
}

// join adds the text of item i to the group, unless it is large or may hold a cut.
func (l *listing) join(i int, text []byte) bool {
	cut, _ := l.cut.takes(i)
	if cut != l.groupCut || len(l.group) > l.doc.window {
		l.flush()
	}
	if child := l.of.children[i]; len(text) > l.doc.window || child != nil && child.contents != nil {
		return false
	}
	l.group, l.groupCut = append(append(l.group, ','), text...), cut
	return true
}

// enter sends item i by itself. The key is nil in an array.
func (l *listing) enter(i int, key []byte, at Range) {
	l.flush()
	cut, _ := l.cut.takes(i)
	to := l.next(cut)
	if key != nil {
		l.inside('[', key, to)
		l.literal(':', to)
	}
	child := l.of.children[i]
	if child == nil {
		child = &node{doc: l.doc, start: at[0], end: at[1]}
	}
	l.value(child, to)
}

func (l *listing) members() {
	// Key order jumps about the text. So a block of members is fetched into the cache
	// first, in loops so plain that their waits for memory overlap.
	var block [64]member
	for keys := range slices.Chunk(l.of.sorted, len(block)) {
		for j, k := range keys {
			block[j] = l.of.members[k.index]
		}
		for _, m := range block[:len(keys)] {
			l.fetched += l.doc.text[m.start] + l.doc.text[m.end-1]
		}
		for j, k := range keys {
			if m := block[j]; !l.join(int(k.index), l.doc.text[m.start:m.end]) {
				l.enter(int(k.index), l.doc.text[m.start:m.keyEnd], l.doc.value(m))
			}
		}
	}
	for _, m := range l.of.replaced { // they have to be JSON all the same
		at := l.doc.value(m)
		l.inside('[', l.doc.text[m.start:m.keyEnd], target{})
		l.value(&node{doc: l.doc, start: at[0], end: at[1]}, target{})
	}
}

func (l *listing) items() {
	for _, r := range l.of.runs {
		if cut, until := l.cut.takes(r.first); r.items == nil && r.end-r.start <= 2*l.doc.window && until >= r.first+r.count {
			l.flush()
			at := l.doc.trimmed(r.start, r.end)
			l.inside('[', l.doc.text[at[0]:at[1]], l.next(cut))
			continue
		}
		i := r.first
		for at := range l.doc.split(r.start, r.end) {
			if !l.join(i, l.doc.text[at[0]:at[1]]) {
				l.enter(i, nil, at)
			}
			i++
		}
	}
}
