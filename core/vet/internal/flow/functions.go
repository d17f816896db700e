package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A function is a closure of the project's.
type function struct {
	node    *tree.Node
	history *history // of node
	scope   *scope
	owner   *class // if it is a method
	// wraps is the function whose signature this one has taken over.
	wraps *ref

	getter, static, classMethod bool

	summaries map[uint64]*summary
	runs      int
	cost      int  // the steps of those runs
	registers bool // one of them registered a handler
	depth     int  // how often it is on the stack
}

// A history is what has happened to a Func or Class, over all that were made from it.
type history struct {
	defined, ran       bool
	isHandler, reached bool
	active             int // how often it is on the stack
}

func (a *analysis) historyOf(n *tree.Node) *history {
	h := a.histories[n]
	if h == nil {
		h = new(history)
		a.histories[n] = h
	}
	return h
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
	r.function = &function{node: n, history: a.historyOf(n), scope: a.scope.keep(), getter: n.Has(tree.Getter), static: n.Has(tree.Static)}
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
	if !r.history.defined {
		r.history.defined = true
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

// unbind returns the functions under v's bound ones.
func unbind(v value) (functions value) {
	for _, r := range v.refs {
		functions.refs = append(functions.refs, r.closure())
	}
	functions.refs = sortedRefs(functions.refs)
	return functions
}
