package flow

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

// eval returns the value of n, as far as the checks made so far leave it risky.
func (a *analysis) eval(n *tree.Node) value {
	if a.budget--; n == nil || a.budget <= 0 {
		return value{}
	}
	a.nesting++
	v := a.evalKind(n).known()
	a.nesting--
	a.budget -= len(v.refs) / 4
	if len(v.atoms) > 0 {
		a.touches++
		v = v.given(a.facts)
	}
	return v
}

func (a *analysis) evalKind(n *tree.Node) value {
	switch n.Kind {
	case tree.Name:
		return a.lookUp(n.Text)
	case tree.String:
		return literal(n.Text)
	case tree.Number, tree.Const:
		if n.Text == "null" {
			return none
		}
		return value{form: constant, text: n.Text}
	case tree.Member:
		return a.member(a.eval(n.Kid(0)), n.Text)
	case tree.Index:
		return a.evalIndex(n)
	case tree.Call:
		return a.evalCall(n)
	case tree.Assign:
		return a.evalAssign(n)
	case tree.Binary:
		return a.evalBinary(n)
	case tree.Unary:
		return a.evalUnary(n)
	case tree.Func:
		return a.define(n)
	case tree.Class:
		return a.defineClass(n)
	case tree.Import:
		return a.importModule(n.Text)
	}
	return a.evalCompound(n)
}

func (a *analysis) evalCompound(n *tree.Node) value {
	switch n.Kind {
	case tree.Regex:
		flags := ""
		if n.Kid(0) != nil {
			flags = n.Kid(0).Text
		}
		return a.newPattern(n.Text, flags)
	case tree.Template:
		v := literal("")
		for _, part := range n.Kids {
			v = concat(v, a.contents(a.eval(part)))
		}
		return v
	case tree.List:
		return a.newList(a.evalItems(n.Kids)...)
	case tree.Object:
		return a.evalObject(n)
	case tree.Choice:
		v := nothing
		arm := func(n *tree.Node) func() {
			base := len(a.facts)
			return func() { v = join(v, a.eval(n).leaving(a.facts[min(base, len(a.facts)):])) }
		}
		a.choose(n.Kid(0), arm(n.Kid(1)), arm(n.Kid(2)))
		return v
	case tree.Comprehension:
		return a.evalComprehension(n)
	case tree.Yield:
		return a.evalYield(n)
	case tree.Spread, tree.Keyword:
		return a.eval(n.Kid(0))
	case tree.Other, tree.Pair, tree.Param, tree.Default, tree.Case, tree.Catch:
		for _, kid := range n.Kids {
			a.perhaps(func() { a.statement(kid) })
		}
	default:
		a.statement(n)
	}
	return value{}
}

func (a *analysis) lookUp(name string) value {
	if s := a.scope.find(name); s != nil {
		return a.read(s)
	}
	if !a.python() {
		switch name {
		case "undefined":
			return none
		case "this":
			return value{}
		case "super":
			return a.super()
		}
	} else if v := a.starred(a.scope.module, name); v.form != unset {
		return v
	}
	return a.externalNamed(name).value()
}

func (a *analysis) evalItems(nodes []*tree.Node) []value {
	items := make([]value, 0, len(nodes))
	for _, n := range nodes {
		if v := a.eval(n); !n.Is(tree.Spread) {
			items = append(items, v)
		} else if len(items) < maxItems {
			items = append(items, a.spreadOut(v)...)
		}
	}
	return items
}

// spreadOut is elementsOf, but keeps a text whole, and gives an unknown item for
// an unknown list.
func (a *analysis) spreadOut(v value) []value {
	if v.isText() {
		return []value{v}
	}
	if items := a.elementsOf(v, false); len(items) > 0 || v.has(listRef) {
		return items
	}
	return []value{{}}
}

func (a *analysis) evalObject(n *tree.Node) value {
	r := a.newRef(recordRef)
	for _, member := range n.Kids {
		if !member.Is(tree.Pair) {
			a.copyMembers(r, a.eval(member))
			continue
		}
		key, v := a.eval(member.Kid(0)), a.eval(member.Kid(1))
		a.store(r.value(), key, v)
		a.noteMember(key, v, member)
	}
	a.noteRecord(r, n)
	return r.value()
}

func (a *analysis) evalComprehension(n *tree.Node) value {
	f, outerScope := a.frame, a.scope
	outer, result := f.collect, a.newRef(listRef)
	base := len(a.facts)
	var found meeting // what holds if there is an element
	own := a.enter(outerScope)
	f.collect = func(element *tree.Node) {
		if element.Is(tree.Pair) {
			result.kind = recordRef
			a.store(result.value(), a.eval(element.Kid(0)), a.eval(element.Kid(1)))
			return
		}
		v := a.eval(element)
		found.arrive(a.facts[base:])
		a.push(result, v.leaving(a.facts[base:]))
	}
	a.statement(n.Kid(0))
	f.collect = outer
	a.leave(own, outerScope)
	v := result.value()
	v.test = &test{yes: found.facts, no: result.returned}
	return v
}

func (a *analysis) evalYield(n *tree.Node) value {
	f := a.frame
	if f.collect != nil {
		f.collect(n.Kid(0))
		return value{}
	}
	v := a.eval(n.Kid(0))
	if f.awaits {
		return v
	}
	if n.Kid(0).Is(tree.Spread) {
		v = a.element(v)
	}
	f.yields = join(f.yields, v)
	return value{}
}
