package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A guard says what decides whether a path is taken.
type guard uint8

const (
	unguarded guard = iota
	bySettings
	byClient
)

// A frame is one run of a function or module.
type frame struct {
	caller *frame
	fn     *ref // nil for a module
	site   step // the call
	born   int

	results []value
	yields  value
	ends    meeting
	awaits  bool // yield stands for await, as in compiled code

	guard             guard
	earlier           []earlier
	breaks, continues *meeting
	class             *class           // being defined
	collect           func(*tree.Node) // takes a comprehension's elements
}

// giveBack ends a path with a result.
func (a *analysis) giveBack(v value) {
	if a.exit != running {
		return
	}
	f := a.frame
	learnt := a.facts[f.ends.base:]
	if f.guard == bySettings && a.run != nil {
		learnt = learnt.and(bySetting)
	}
	// A result such as {ok: true} or (True, path) is tested through its members.
	if len(v.refs) == 1 && v.refs[0].id > f.born && v.refs[0].kind <= instanceRef && len(learnt) > 0 {
		r := v.refs[0]
		r.returned = r.returned.and(learnt)
		for _, s := range r.fields.all {
			s.value = s.value.leaving(learnt)
		}
		for i := range r.items[:min(len(r.items), 8)] {
			r.items[i] = r.items[i].leaving(learnt)
		}
	}
	f.results = append(f.results, v.leaving(learnt))
	f.ends.arrive(learnt)
	a.exit = returned
}

// execute runs a function's body, and returns its frame, which is a spare once it is read.
func (a *analysis) execute(fn *ref, c *call) *frame {
	outerScope, outerFacts := a.scope, a.facts
	f := a.spareFrames.take()
	*f = frame{
		results: f.results[:0], earlier: f.earlier[:0],
		caller: a.frame, fn: fn, born: a.tick(), yields: nothing, ends: meeting{base: len(a.facts)}, awaits: c.awaits,
		site: step{module: a.scope.module, line: c.node.Line, note: fn.node.Text, at: a.clock},
	}
	own := a.enter(fn.scope)
	a.frame, own.function = f, fn
	a.recursing += fn.depth
	fn.depth++
	fn.history.active++
	a.noteRun(fn)

	a.bindParameters(fn, c)
	a.statements(fn.node.Kid(1).From(0))
	a.giveBack(none)

	fn.history.active--
	fn.depth--
	a.recursing -= fn.depth
	a.leave(own, outerScope)
	a.frame, a.facts, a.exit = f.caller, outerFacts, running
	return f
}

func (a *analysis) bindParameters(fn *ref, c *call) {
	var room [4]value
	args, keywords := c.args, slices.Clone(c.keywords)
	if fn.python() && c.bound {
		args = append(append(room[:0], c.self), args...)
	} else if !fn.python() && !fn.node.Has(tree.Arrow) {
		a.scope.declare("this").value = c.self.known()
		if fn.node.Kid(0).Kid(0) == nil && len(args) > 0 {
			a.scope.declare("arguments").value = a.newList(slices.Clone(c.args)...)
		}
	}
	for _, p := range fn.node.Kid(0).From(0) {
		name, v := p.Kid(0).LastName(), nothing
		named := slices.IndexFunc(keywords, func(k keyword) bool { return k.name == name })
		switch {
		case name == "this" && !fn.python():
			continue
		case p.Has(tree.Rest) && p.Has(tree.Keys):
			v = a.keywordRecord(keywords, c.more)
		case p.Has(tree.Rest):
			v, args = a.newList(c.withRest(args)...), nil
		case named >= 0:
			v = keywords[named].value
			keywords = slices.Delete(keywords, named, named+1)
		case len(args) > 0 && !p.Has(tree.Keys):
			v, args = args[0], args[1:]
		case c.spreads:
			v = join(c.rest, c.more.part(name)).given(a.facts)
		}
		a.bindParameter(p, v, c.self)
	}
}

func (a *analysis) bindParameter(p *tree.Node, v, self value) {
	if v.form != null || !a.python() {
		v = a.orDefault(v, p.Kid(2))
	}
	if v.form == unknown && v.opaque() {
		v.refs = a.ofType(p.Kid(1)).refs
	}
	target := p.Kid(0)
	if !target.Is(tree.Name) {
		a.assign(target, v, tree.Declared)
		return
	}
	s := a.scope.declare(target.Text)
	s.value, s.given = v, true
	if p.Has(tree.Field) {
		a.store(self, literal(target.Text), v)
	}
}

func (a *analysis) keywordRecord(keywords []keyword, more value) value {
	r := a.newRef(recordRef)
	for _, k := range keywords {
		r.field(k.name).value = k.value
	}
	if len(more.atoms) > 0 {
		r.made(&r.spread).value = more
	}
	return r.value()
}
