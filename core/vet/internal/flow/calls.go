package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A call is a callee's arguments. It is used again once the callee returns, and
// so are its args: whatever keeps either must copy it.
type call struct {
	node     *tree.Node
	name     string // the callee's last name, as it is written
	args     []value
	keywords []keyword
	// If spreads is true, rest may be any further argument, and the members of more
	// any further keyword.
	spreads    bool
	rest, more value

	self      value
	bound     bool // self is set
	decorates bool
	awaits    bool
}

type keyword struct {
	name  string
	value value
}

// with returns a call from the same place with other arguments.
func (c *call) with(args ...value) *call { return &call{node: c.node, name: c.name, args: args} }

// applyTo calls f from the same place as c, with other arguments.
func (a *analysis) applyTo(f value, c *call, args ...value) value {
	inner := a.spareCalls.take()
	*inner = call{node: c.node, name: c.name, args: append(inner.args[:0], args...)}
	v := a.apply(f, inner)
	a.spareCalls.put(inner)
	return v
}

// arg returns the argument at a position or under one of names, or nothing.
func (c *call) arg(at int, names string) value {
	if at >= 0 && at < len(c.args) {
		return c.args[at]
	}
	for _, k := range c.keywords {
		if among(k.name, names) {
			return k.value
		}
	}
	if at >= 0 && len(c.rest.atoms) > 0 {
		return c.rest
	}
	if first, _, _ := strings.Cut(names, " "); at >= 0 && len(c.more.atoms) > 0 && first != "" {
		return c.more.part(first)
	}
	return nothing
}

func (c *call) withRest(args []value) []value {
	all := append([]value(nil), args...)
	if c.spreads {
		all = append(all, c.rest)
	}
	return all
}

// values appends every argument to all.
func (c *call) values(all []value) []value {
	all = append(all, c.args...)
	for _, k := range c.keywords {
		all = append(all, k.value)
	}
	if c.spreads {
		all = append(all, c.rest, c.more)
	}
	return all
}

// receiverName returns the last name of what a method is called on.
func (c *call) receiverName() string {
	receiver := c.node.Kid(0).Kid(0)
	if receiver.Is(tree.Call) {
		receiver = receiver.Kid(0)
	} else if receiver.Is(tree.Index) {
		receiver = receiver.Kid(1)
	}
	return spelled(receiver)
}

// methodName returns the callee as it is written, as in "db.query".
func (c *call) methodName() string { return strings.TrimPrefix(c.receiverName()+"."+c.name, ".") }

// share returns the client's share in all of c's arguments.
func (a *analysis) share(c *call) (v value) {
	if a.run != nil {
		for _, arg := range c.values(make([]value, 0, 4)) {
			v.atoms = joinAtoms(v.atoms, a.contents(arg).atoms)
		}
	}
	return v
}

func (a *analysis) evalCall(n *tree.Node) value {
	c := a.spareCalls.take()
	*c = call{node: n, args: c.args[:0]}
	v := a.makeCall(c)
	a.spareCalls.put(c)
	return v
}

// makeCall evaluates the callee and the arguments of c's node, and calls it.
func (a *analysis) makeCall(c *call) value {
	n, callee := c.node, c.node.Kid(0)
	if callee.Is(tree.Binary) && callee.Text == "," { // (0, module.f)(), in compiled code
		callee = callee.Kid(len(callee.Kids) - 1)
	}
	c.name = callee.LastName()
	if !callee.Is(tree.Member) {
		f := a.eval(callee)
		a.evalArguments(c)
		if v, ok := a.compilerHelper(c); ok {
			return v
		}
		return a.apply(f, c)
	}
	if split := callee.Kid(0); c.name == "join" && !a.python() && split.Is(tree.Call) && split.Kid(0).Is(tree.Member) && split.Kid(0).Text == "split" {
		return a.replace(a.eval(split.Kid(0).Kid(0)), a.eval(split.Kid(1)), a.eval(n.Kid(1)), true)
	}
	receiver := a.eval(callee.Kid(0))
	a.evalArguments(c)
	if v, ok := a.compilerHelper(c); ok {
		return v
	}
	return a.callMethod(receiver.given(a.facts), c)
}

func (a *analysis) evalArguments(c *call) {
	for _, n := range c.node.From(1) {
		if c.node.Has(tree.Tagged) && n.Is(tree.Template) { // the tag gets the pieces apart
			c.args = append(append(c.args, value{}), a.evalItems(slices.DeleteFunc(slices.Clone(n.Kids), isString))...)
			continue
		}
		switch v := a.eval(n); {
		case n.Is(tree.Keyword):
			c.keywords = append(c.keywords, keyword{n.Text, v})
			a.noteMember(literal(n.Text), v, n)
		case n.Is(tree.Spread) && n.Has(tree.Keys):
			a.spreadKeywords(c, v)
		case n.Is(tree.Spread):
			a.spreadArguments(c, v)
		default:
			c.args = append(c.args, v)
		}
	}
}

func isString(n *tree.Node) bool { return n.Is(tree.String) }

func (a *analysis) spreadArguments(c *call, v value) {
	if list := v.only(listRef); list != nil && len(list.items) <= 200 {
		c.args = append(c.args, list.items...)
		v = v.bare()
		if len(v.atoms) == 0 {
			return
		}
	}
	c.spreads, c.rest = true, join(c.rest, a.element(v))
}

func (a *analysis) spreadKeywords(c *call, v value) {
	c.spreads, c.more = c.spreads || v.form != object, join(c.more, v.bare())
	for _, r := range v.refs {
		if r.kind != recordRef && r.kind != instanceRef {
			continue
		}
		for name, s := range r.fields.all {
			c.keywords = append(c.keywords, keyword{name, s.value.given(a.facts)})
		}
		if other := join(r.spread.get(), r.unkeyed.get()); len(other.atoms) > 0 {
			c.spreads, c.more = true, join(c.more, other.bare())
		}
	}
}

// callMethod calls the method c.name of receiver.
func (a *analysis) callMethod(receiver value, c *call) value {
	if !a.python() && among(c.name, parseMethods) && isForeignSchema(receiver, c) {
		return a.parseWith(nil, c.arg(0, "").known(), c.name[0] == 's')
	}
	var own, builtIn value
	for _, r := range receiver.refs {
		if a.hasOwnMethod(r, c.name) {
			own.refs = appendRef(own.refs, r)
		} else {
			builtIn.refs = appendRef(builtIn.refs, r)
		}
	}
	result := nothing
	if len(own.refs) > 0 {
		own.form = object
		switch method := a.member(own, c.name); {
		case len(method.refs) > 0:
			result = a.apply(method, c)
		case method.unread != 0:
			result = a.afterUnreadCall(method.unread, c, a.unknownMethod(value{}, c))
		case own.has(instanceRef):
			builtIn.refs = own.refs
		default:
			result = a.unknownMethod(value{}, c)
		}
		if len(builtIn.refs) == 0 && (len(receiver.atoms) == 0 || !own.has(externalRef)) {
			return result
		}
	}
	if receiver.refs = builtIn.refs; receiver.unread != 0 && len(receiver.refs) == 0 {
		return join(result, a.unreadMethod(receiver, c))
	}
	return join(result, a.builtInMethod(receiver, c))
}

func (a *analysis) hasOwnMethod(r *ref, name string) bool {
	switch r.kind {
	case listRef, nativeRef, schemaRef:
		return false
	case recordRef:
		s := r.fields.get(name)
		return r.module != nil || s.isSet() && (s.link != nil || len(s.value.refs) > 0) && !r.isMap() &&
			(!a.python() || !among(name, "get items keys values"))
	case functionRef, boundRef:
		return !among(name, "bind call apply")
	case externalRef:
		switch {
		case r.isData() && among(name, dataMethods):
			return false
		case a.python():
			return !among(name, "joinpath with_name")
		}
		return !among(name, "bind call apply then catch finally")
	}
	return !among(name, "then catch finally")
}

// apply calls whatever f may be.
func (a *analysis) apply(f value, c *call) value {
	a.noteCall(f, c)
	switch len(f.refs) {
	case 0:
		if f.unread != 0 {
			return a.afterUnreadCall(f.unread, c, a.unknownFunction(c))
		}
		return a.unknownFunction(c)
	case 1:
		return a.applyRef(f.refs[0], c)
	}
	results, paths := make([]value, len(f.refs)), make([]path, len(f.refs))
	for i, r := range f.refs {
		paths[i] = a.explore(nil, func() { results[i] = a.applyRef(r, c).given(a.facts) })
		if paths[i].exit == thrown {
			results[i] = nothing
		}
	}
	a.merge(false, paths...)
	return joinAll(results).known()
}

func (a *analysis) applyRef(r *ref, c *call) value {
	if a.budget--; a.budget <= 0 {
		return value{}
	}
	switch r.kind {
	case functionRef:
		if c.node.Has(tree.New) && c.node.Is(tree.Call) && !c.bound && r.node.Text == c.name {
			return a.constructWith(r, c)
		}
		return a.invoke(r, c)
	case boundRef:
		return a.applyBound(r, c)
	case classRef:
		return a.construct(r.class, c)
	case superRef:
		return a.apply(a.superMember(r, "constructor"), c)
	case instanceRef:
		if method := a.instanceMember(r, "__call__"); method.has(boundRef) {
			return a.apply(method, c)
		}
	case externalRef:
		return a.callExternal(r, c)
	case nativeRef:
		return r.native(c)
	case recordRef:
		if s := r.fields.get("default"); r.module != nil && s.isSet() && !s.value.has(recordRef) {
			return a.apply(s.value, c)
		}
	}
	return value{}
}

// applyBound calls the boundRef r's target with what r adds to c.
func (a *analysis) applyBound(r *ref, c *call) value {
	inner := a.spareCalls.take()
	room := inner.args
	*inner = *c
	if r.self.form != unset {
		inner.self, inner.bound = r.self, true
	}
	if r.first != nil {
		inner.args, inner.keywords = slices.Concat(r.first.args, c.args), slices.Concat(c.keywords, r.first.keywords)
	}
	v := a.applyRef(r.target, inner)
	inner.args = room
	a.spareCalls.put(inner)
	return v
}

// constructWith is JavaScript's new, of a plain function.
func (a *analysis) constructWith(f *ref, c *call) value {
	if f.class == nil {
		a.newClass(f, f.node)
	}
	inner := *c
	inner.self, inner.bound = a.newInstance(f.class).value(), true
	if v := a.invoke(f, &inner); len(v.refs) > 0 {
		return v
	}
	return inner.self
}

// partial returns f with its first arguments, and its self unless that is nothing.
func (a *analysis) partial(f, self value, first *call) (v value) {
	first = &call{args: slices.Clone(first.args), keywords: first.keywords}
	for _, r := range f.refs {
		if r.kind == boundRef && r.first == nil && self.form != unset {
			r = r.target
		}
		if r.kind != externalRef || len(first.args)+len(first.keywords) > 0 {
			r = a.newBound(r, self)
			r.first = first
		}
		v.refs = append(v.refs, r)
	}
	v.refs = sortedRefs(v.refs)
	return v
}

// functionMethod is JavaScript's bind, call and apply.
func (a *analysis) functionMethod(f value, c *call) value {
	rest := c.with(c.args[min(1, len(c.args)):]...)
	rest.spreads, rest.rest, rest.name = c.spreads, c.rest, c.receiverName()
	self := c.arg(0, "").known()
	switch c.name {
	case "bind":
		return a.partial(f, self, rest)
	case "apply":
		rest.args = nil
		a.spreadArguments(rest, c.arg(1, "").known())
	}
	return a.apply(a.partial(f, self, c.with()), rest)
}
