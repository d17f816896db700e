package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// loop runs a loop. A check in the body of a for-each is credited afterwards: if
// the body never ran, there was nothing to check.
func (a *analysis) loop(n *tree.Node) {
	ends, breaks := a.rounds(n)
	if breaks.arrived {
		ends.arrive(breaks.facts)
	}
	a.learn(ends.facts)
}

func (a *analysis) loopWithElse(n, otherwise *tree.Node) {
	ends, breaks := a.rounds(n)
	paths := []path{a.explore(ends.facts, func() { a.block(otherwise) })}
	if breaks.arrived {
		paths = append(paths, path{facts: breaks.facts})
	}
	a.merge(false, paths...)
}

// rounds runs a loop's body. It returns what holds at its end, and after a break.
func (a *analysis) rounds(n *tree.Node) (ends, breaks *meeting) {
	f := a.frame
	outerBreaks, outerContinues, outerScope := f.breaks, f.continues, a.scope
	defer func() { f.breaks, f.continues, a.scope = outerBreaks, outerContinues, outerScope }()
	items, body := []value{{}}, n.Kid(1)
	runs := false // for certain
	if n.Is(tree.Each) {
		over := a.eval(n.Kid(1))
		items, body, runs = a.elementsOf(over, n.Has(tree.Keys)), n.Kid(2), over.form == exact || n.Kid(1).Is(tree.List)
	}
	ends, breaks = &meeting{base: len(a.facts)}, &meeting{base: len(a.facts)}
	f.breaks = breaks
	a.inTurn(items, func(item value) {
		f.continues = &meeting{base: len(a.facts)}
		p := a.explore(ends.facts, func() {
			if n.Is(tree.While) {
				a.learn(a.eval(n.Kid(0)).truth().yes)
			} else {
				if a.scope = outerScope; !a.python() { // closures keep their own round's variable
					a.scope = a.newScope(outerScope)
					a.scope.isBlock = true
				}
				a.assign(n.Kid(0), item, n.Flags)
			}
			a.block(body)
		})
		if p.exit == running {
			f.continues.arrive(p.facts)
		}
		if n.Is(tree.Each) && f.continues.arrived {
			ends.facts, ends.arrived = f.continues.facts, true
		}
		if runs && p.exit == running && !breaks.arrived {
			a.merge(false, path{writes: p.writes})
		} else if p.exit != thrown {
			a.keepWrites(p)
		}
	})
	ends.arrived = true
	return ends, breaks
}

// maxRounds bounds the product of nested loops that are run item by item.
const maxRounds = 2_000

// inTurn calls round for each item where telling them apart can matter, as with
// tools or their names, and otherwise for all at once.
func (a *analysis) inTurn(items []value, round func(value)) {
	if !a.distinct(items) {
		items = []value{joinAll(items).known()}
	}
	outer := a.repeats
	a.repeats *= len(items)
	for _, item := range items {
		changes := a.changes
		if a.budget > 0 {
			round(item)
		}
		// Once more, for what one round hands to the next.
		if len(items) == 1 && a.run != nil && a.changes != changes && outer < 4 {
			a.repeats *= 2
			round(item)
		}
	}
	a.repeats = outer
}

func (a *analysis) distinct(items []value) bool {
	switch n := len(items); {
	case n == 0, a.repeats > 1 && a.repeats*n > maxRounds, a.repeats > 32 && a.run != nil:
		return false
	case a.repeats == 1 && (n <= 8 || items[0].form == exact && (n <= 32 || n <= 200 && a.run == nil)):
		return true
	}
	return slices.ContainsFunc(items, func(v value) bool { return a.leadsToCode(v, 2) })
}

// leadsToCode reports whether v is or holds a function or class of the project.
func (a *analysis) leadsToCode(v value, depth int) bool {
	for _, r := range v.refs[:min(len(v.refs), 4)] {
		if r.callable() || r.kind == classRef || r.kind == instanceRef || r.module != nil || a.run == nil && r.describesTool() {
			return true
		}
		left := 16
		for inner := range r.held {
			if left--; depth == 0 || left < 0 {
				break
			}
			if a.leadsToCode(inner, depth-1) {
				return true
			}
		}
	}
	return false
}

func (a *analysis) jump(kind tree.Kind) {
	to := a.frame.breaks
	if kind == tree.Continue {
		to = a.frame.continues
	}
	if to != nil { // else it leaves a labelled block
		to.arrive(a.facts[to.base:])
		a.exit = jumped
	}
}

// elementsOf returns what a loop over v sees. The elements of the client's own
// list share its origin, so checking each of them checks the list.
func (a *analysis) elementsOf(v value, keys bool) (items []value) {
	for _, r := range v.refs {
		switch {
		case len(items) > maxItems:
		case r.kind == listRef && !keys:
			items = append(items, r.items...)
		case r.kind == recordRef && (keys || a.python()):
			items = append(items, a.keysOf(r)...)
		case r.kind == recordRef && r.isMap():
			items = append(items, a.entriesOf(r)...)
		case r.kind != listRef && r.kind != externalRef: // a generator stands for what it yields
			items = append(items, r.value())
		}
	}
	if v.form == exact && len(v.text) <= 32 && !keys {
		for _, char := range v.text {
			items = append(items, literal(string(char)))
		}
	}
	if len(v.atoms) > 0 && keys {
		items = append(items, v.cut("key"))
	} else if len(v.atoms) > 0 {
		items = append(items, v.bare())
	}
	a.budget -= len(items)
	return items
}

func (a *analysis) element(v value) value { return joinAll(a.elementsOf(v, false)).known() }
