package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A function is a closure of the project's.
type function struct {
	node  *tree.Node
	scope *scope
	owner *class // if it is a method
	// wraps is the function whose signature this one has taken over.
	wraps *ref

	getter, static, classMethod bool

	summaries map[uint64]*summary
	runs      int
	cost      int  // the steps of those runs
	registers bool // one of them registered a handler
	depth     int  // how often it is on the stack
}

func (f *function) python() bool { return f.scope.module.file.Language == tree.Python }

// define evaluates a Func.
func (a *analysis) define(n *tree.Node) value {
	v := a.function(n)
	if n.Has(tree.Declared) && !slices.ContainsFunc(n.Kid(2).From(0), isAccessorOrStub) {
		a.write(a.variable(n.Text, tree.Declared), v)
	}
	return v
}

func isAccessorOrStub(decorator *tree.Node) bool {
	return among(decorator.LastName(), "setter deleter overload")
}

// function makes a closure and decorates it.
func (a *analysis) function(n *tree.Node) value {
	r := a.newRef(functionRef)
	r.function = &function{node: n, scope: a.scope, getter: n.Has(tree.Getter), static: n.Has(tree.Static)}
	if c := a.frame.class; c != nil && n.Has(tree.Declared) {
		r.owner, r.scope = c, c.scope
	}
	for _, decorator := range n.Kid(2).From(0) {
		switch decorator.LastName() {
		case "property", "cached_property":
			r.getter = true
		case "staticmethod":
			r.static = true
		case "classmethod":
			r.classMethod = true
		}
	}
	if !a.defined[n] {
		a.defined[n] = true
		a.noteFunction(r)
	}
	if !a.python() {
		a.decorateMethod(n, r)
		return r.value()
	}
	v := a.decorate(n.Kid(2), r.value())
	for _, outer := range v.refs {
		if outer.kind == functionRef && outer != r && outer.id > r.id {
			outer.getter, outer.static, outer.classMethod = r.getter, r.static, r.classMethod
			if outer.wraps == nil {
				outer.wraps = r
			}
		}
	}
	return v
}

func (a *analysis) decorate(decorators *tree.Node, v value) value {
	outerClass := a.frame.class
	a.frame.class = nil
	for _, n := range slices.Backward(decorators.From(0)) {
		a.noteDecorator(n, v)
		c := &call{node: n, name: n.LastName(), args: []value{v}, decorates: true}
		var result value
		a.perhaps(func() { result = a.apply(a.eval(n), c) })
		if slices.ContainsFunc(result.refs, func(r *ref) bool { return r.kind <= boundRef }) {
			v = result
		}
	}
	a.frame.class = outerClass
	return v
}

// decorateMethod applies JavaScript decorators. The project's own get the method's
// class, name and descriptor, and those of an SDK the method.
func (a *analysis) decorateMethod(n *tree.Node, method *ref) {
	for _, decorator := range n.Kid(2).From(0) {
		a.noteDecorator(decorator, method.value())
		a.perhaps(func() {
			a.applyDecorator(a.eval(decorator), decorator, method.classOfMethod(), literal(n.Text), method.value())
		})
	}
}

func (r *ref) classOfMethod() value {
	if r.owner == nil {
		return value{}
	}
	return r.owner.ref.value()
}

func (a *analysis) applyDecorator(decorator value, n *tree.Node, owner, name, method value) {
	c := &call{node: n, name: n.LastName(), args: []value{method}, decorates: true}
	if f := decorator.only(functionRef); f != nil && len(f.node.Kid(0).From(0)) != 2 {
		descriptor := a.newRef(recordRef)
		descriptor.field("value").value = method
		c.args = []value{owner, name, descriptor.value()}
	}
	a.apply(decorator, c)
}

// bind returns the method f of self.
func (a *analysis) bind(f *ref, self value) value {
	switch {
	case f.kind != functionRef:
		return f.value()
	case f.python() && f.classMethod && self.has(instanceRef):
		self = self.refs[len(self.refs)-1].classValue()
	case f.python() && (f.static || self.has(classRef) && !f.classMethod), !f.python() && f.node.Has(tree.Arrow) && !f.getter:
		return f.value()
	}
	if f.getter && (f.static || !self.has(classRef)) {
		var v value
		a.perhaps(func() { v = a.invoke(f, &call{node: f.node, self: self, bound: true}) })
		return v
	}
	if len(self.refs) != 1 {
		return a.newBound(f, self).value()
	}
	owner := self.refs[0]
	if owner.bindings[f] == nil {
		if owner.bindings == nil {
			owner.bindings = map[*ref]*ref{}
		}
		owner.bindings[f] = a.newBound(f, owner.value())
	}
	return owner.bindings[f].value()
}

func (r *ref) classValue() value {
	if r.class == nil {
		return value{}
	}
	return r.class.ref.value()
}

func (a *analysis) newBound(f *ref, self value) *ref {
	r := a.newRef(boundRef)
	r.binding = &binding{target: f, self: self}
	return r
}

// closure returns the function under a bound one.
func (r *ref) closure() *ref {
	for r.kind == boundRef {
		r = r.target
	}
	return r
}

func (a *analysis) functionMember(r *ref, name string) value {
	switch name {
	case "__name__", "name":
		return literal(r.original().node.Text)
	case "__doc__":
		return literal(docstring(r.original().node))
	case "prototype", "fn", "__wrapped__", "__func__":
		return r.value()
	}
	return value{}
}

// original returns the function that r's decorators began with.
func (r *ref) original() *ref {
	for range 16 {
		if r.wraps == nil {
			break
		}
		r = r.wraps
	}
	return r
}

func docstring(n *tree.Node) string {
	if first := n.Kid(1).Kid(0); first.Is(tree.String) {
		return first.Text
	}
	return ""
}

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

// execute runs a function's body, and returns its frame.
func (a *analysis) execute(fn *ref, c *call) *frame {
	outerScope, outerFacts := a.scope, a.facts
	f := &frame{
		caller: a.frame, fn: fn, born: a.tick(), yields: nothing, ends: meeting{base: len(a.facts)}, awaits: c.awaits,
		site: step{module: a.scope.module, line: c.node.Line, note: fn.node.Text, at: a.clock},
	}
	a.frame, a.scope = f, a.newScope(fn.scope)
	a.scope.function = fn
	fn.depth++
	a.active[fn.node]++
	a.noteRun(fn)

	a.bindParameters(fn, c)
	a.statements(fn.node.Kid(1).From(0))
	a.giveBack(none)

	a.active[fn.node]--
	fn.depth--
	a.frame, a.scope, a.facts, a.exit = f.caller, outerScope, outerFacts, running
	return f
}

func (a *analysis) bindParameters(fn *ref, c *call) {
	args, keywords := c.args, slices.Clone(c.keywords)
	if fn.python() && c.bound {
		args = append([]value{c.self}, args...)
	} else if !fn.python() && !fn.node.Has(tree.Arrow) {
		a.scope.declare("this").value = c.self.known()
		if fn.node.Kid(0).Kid(0) == nil && len(args) > 0 {
			a.scope.declare("arguments").value = a.newList(args...)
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

// unbind returns the functions under v's bound ones.
func unbind(v value) (functions value) {
	for _, r := range v.refs {
		functions.refs = append(functions.refs, r.closure())
	}
	functions.refs = sortedRefs(functions.refs)
	return functions
}
