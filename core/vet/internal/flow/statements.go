package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// block runs statements until the path ends.
func (a *analysis) block(n *tree.Node) {
	if !n.Is(tree.Block) {
		a.statement(n)
		return
	}
	if !a.python() && !n.Has(tree.Inline) && slices.ContainsFunc(n.Kids, declares) {
		outer := a.scope
		own := a.enter(outer)
		own.isBlock = true
		defer a.leave(own, outer)
	}
	a.statements(n.Kids)
}

func declares(n *tree.Node) bool { return n.Has(tree.Declared | tree.Inline) }

func (a *analysis) statements(list []*tree.Node) {
	hoisted := func(n *tree.Node) bool { return n.Is(tree.Func) && n.Has(tree.Declared) && !a.python() }
	for _, n := range list {
		if hoisted(n) {
			a.eval(n)
		}
	}
	for i := 0; i < len(list) && a.exit == running && a.budget > 0; i++ {
		switch n := list[i]; {
		case hoisted(n):
		case a.python() && (n.Is(tree.Each) || n.Is(tree.While)) && i+1 < len(list) && isLoopElse(list[i+1]):
			i++
			a.loopWithElse(n, list[i])
		default:
			a.statement(n)
		}
	}
}

// isLoopElse reports whether n is the else of the Python loop before it.
func isLoopElse(n *tree.Node) bool {
	return n.Is(tree.Block) && !n.Has(tree.Inline)
}

func (a *analysis) statement(n *tree.Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case tree.Block:
		a.block(n)
	case tree.If:
		a.choose(n.Kid(0), func() { a.block(n.Kid(1)) }, func() { a.block(n.Kid(2)) })
	case tree.Switch:
		a.switchOn(n)
	case tree.Each, tree.While:
		a.loop(n)
	case tree.Try:
		a.try(n)
	case tree.Return:
		v := none
		if n.Kid(0) != nil {
			v = a.eval(n.Kid(0))
		}
		a.giveBack(v)
	case tree.Throw:
		a.eval(n.Kid(0))
		a.exit = thrown
	case tree.Break, tree.Continue:
		a.jump(n.Kind)
	case tree.Outer:
		for _, name := range n.Kids {
			a.scope.outer = append(a.scope.outer, name.LastName())
		}
	case tree.Export:
		a.export(n)
	case tree.ImportAll:
		if m := a.scope.module; n.Kid(0) != nil {
			m.stars = append(m.stars, a.eval(n.Kid(0)))
		}
	default:
		a.eval(n)
	}
}

// condition evaluates n, and reports whether the client had no say in it.
func (a *analysis) condition(n *tree.Node) (v value, settings bool) {
	before := a.touches
	v = a.eval(n)
	return v, a.touches == before
}

// choose runs yes or no, by a condition.
func (a *analysis) choose(condition *tree.Node, yes, no func()) {
	v, settings := a.condition(condition)
	t := v.truth()
	if a.isFixed(condition) && t.neverYes != t.neverNo {
		if t.neverYes {
			yes = no
		}
		yes()
		return
	}
	f := a.frame
	outer := f.guard
	f.guard = max(outer, byClient)
	if settings = settings || v.switchable; settings {
		f.guard = max(outer, bySettings)
	}
	a.lastPushed = nil
	p := a.explore(t.yes.and(f.recall(condition)), yes)
	pushed := a.lastPushed
	a.lastPushed = nil
	q := a.explore(t.no, no)
	if pushed != nil && a.lastPushed == nil && a.run != nil && pushed.id > a.run.start {
		pushed.returned = pushed.returned.and(q.facts) // if it stays empty
	}
	f.guard, a.lastPushed = outer, nil
	if len(p.facts) > len(t.yes) && p.exit == running && len(f.earlier) < 16 {
		f.earlier = append(f.earlier, earlier{condition, p.facts})
	}
	a.merge(settings, p, q)
}

// An earlier is a condition, and the checks that were made under it.
type earlier struct {
	condition *tree.Node
	facts     facts
}

// recall returns the checks that an earlier statement made under the same condition.
func (f *frame) recall(condition *tree.Node) facts {
	for _, e := range f.earlier {
		if e.condition != condition && sameTree(e.condition, condition) {
			return e.facts
		}
	}
	return nil
}

func sameTree(a, b *tree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Kids, b.Kids, sameTree)
}

// isFixed reports whether n is a flag that this call was given as a constant.
// Any other constant may have been changed by code that is not on this path.
func (a *analysis) isFixed(n *tree.Node) bool {
	if n.Is(tree.Unary) && n.Text == "!" {
		n = n.Kid(0)
	}
	if !n.Is(tree.Name) {
		return false
	}
	s := a.scope.find(n.Text)
	return s != nil && s.given && s.born >= a.frame.born && s.value.form == constant
}

func (a *analysis) switchOn(n *tree.Node) {
	subject, settings := a.condition(n.Kid(0))
	f := a.frame
	outer, outerGuard := f.breaks, f.guard
	f.guard = byClient
	cases := n.From(1)
	paths, hasDefault := make([]path, 0, len(cases)+1), false
	for i := 0; i < len(cases) && a.budget > 0; i++ {
		selected, isDefault := a.selects(subject, cases[i])
		// JavaScript's empty cases share the next one's body.
		for !a.python() && len(cases[i].Kid(1).From(0)) == 0 && i+1 < len(cases) {
			i++
			next, nextIsDefault := a.selects(subject, cases[i])
			selected, isDefault = selected.or(next), isDefault || nextIsDefault
		}
		hasDefault = hasDefault || isDefault
		ends := &meeting{base: len(a.facts)}
		if !a.python() {
			f.breaks = ends
		}
		p := a.explore(selected, func() { a.runCase(subject, cases[i:]) })
		if p.exit == running {
			ends.arrive(p.facts)
		}
		if ends.arrived {
			p.facts, p.exit = ends.facts, running
		}
		paths = append(paths, p)
	}
	if !hasDefault {
		paths = append(paths, path{})
	}
	f.breaks, f.guard = outer, outerGuard
	a.merge(settings, paths...)
}

// selects returns what holds if a case is taken.
func (a *analysis) selects(subject value, c *tree.Node) (f facts, isDefault bool) {
	var values []value
	for _, n := range c.Kid(0).From(0) {
		values = append(values, a.eval(n))
		a.noteComparison(values[len(values)-1])
	}
	if len(values) == 0 {
		return nil, c.Kid(3) == nil
	}
	if v := joinAll(values); subject.form == constant {
		return v.truth().yes, false // switch (true)
	}
	return equal(subject, joinAll(values)).yes, false
}

// runCase runs the first case, and the next if it falls through.
func (a *analysis) runCase(subject value, cases []*tree.Node) {
	c := cases[0]
	for _, name := range c.Kid(2).From(0) {
		a.assign(name, join(a.contents(subject).cut(name.LastName()), value{refs: subject.refs}), 0)
	}
	if c.Kid(3) != nil {
		a.learn(a.eval(c.Kid(3)).truth().yes)
	}
	a.block(c.Kid(1))
	if a.exit == running && !a.python() && len(cases) > 1 {
		a.block(cases[1].Kid(1))
	}
}

func (a *analysis) try(n *tree.Node) {
	f := a.frame
	body := a.explore(nil, func() { a.block(n.Kid(0)) })
	paths, outer := []path{body}, f.guard
	f.guard = byClient
	for _, catch := range n.From(2) {
		paths = append(paths, a.explore(nil, func() {
			// A flag is set last, once nothing has been thrown.
			a.keepWrites(path{writes: slices.DeleteFunc(slices.Clone(body.writes), func(w write) bool { return w.value.form == constant })})
			a.assign(catch.Kid(0), value{}, tree.Declared)
			a.block(catch.Kid(1))
		}))
	}
	f.guard = outer
	a.merge(false, paths...)
	if ending := a.exit; n.Kid(1) != nil {
		if a.exit = running; ending != running {
			a.keepWrites(path{writes: body.writes})
		}
		a.block(n.Kid(1))
		a.exit = max(a.exit, ending)
	}
}
