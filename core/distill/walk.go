package distill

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

// add sends item i, whose value lies at the given place. A member starts earlier.
func (l *listing) add(i, start, keyEnd int, at Range) {
	cut, _ := l.cut.takes(i)
	child := l.of.children[i]
	if cut != l.groupCut || len(l.group) > l.doc.window {
		l.flush()
	}
	if at[1]-at[0] <= l.doc.window && (child == nil || child.contents == nil) {
		l.group, l.groupCut = append(append(l.group, ','), l.doc.text[start:at[1]]...), cut
		return
	}
	l.flush()
	to := l.next(cut)
	if keyEnd > start {
		l.inside('[', l.doc.text[start:keyEnd], to)
		l.literal(':', to)
	}
	if child == nil {
		child = &node{doc: l.doc, start: at[0], end: at[1]}
	}
	l.value(child, to)
}

func (l *listing) members() {
	for _, k := range l.of.sorted {
		m := l.of.members[k.index]
		l.add(int(k.index), int(m.start), int(m.keyEnd), l.doc.value(m))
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
			l.add(i, at[0], at[0], at)
			i++
		}
	}
}
