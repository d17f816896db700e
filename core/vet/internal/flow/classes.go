package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A class is one of the project's.
type class struct {
	ref        *ref // whose fields are the class's members
	node       *tree.Node
	scope      *scope
	lineage    []*class // itself, then its ancestors in the order of look-up
	outside    []*ref   // its bases from outside the project, and those of its ancestors
	subclasses []*class
	variables  []*tree.Node // the Assigns that declare its instances' fields
	// seen has what any instance was given in a field. It stands in for a field that
	// code which was not followed, such as a start-up hook, has set.
	seen     map[string]value
	instance *ref // the first
	standIn  *ref
	schema   *schema
}

const maxLineage = 64

func (a *analysis) newClass(r *ref, n *tree.Node) *class {
	c := &class{ref: r, node: n, scope: a.scope.keep()}
	r.class, c.lineage = c, []*class{c}
	return c
}

func (a *analysis) defineClass(n *tree.Node) value {
	c := a.newClass(a.newRef(classRef), n)
	for _, base := range n.Kid(0).From(0) {
		if v := a.eval(base); !base.Is(tree.Keyword) {
			c.inherit(v)
		}
	}
	self := c.ref.value()
	if n.Has(tree.Declared) {
		a.assign(&tree.Node{Kind: tree.Name, Text: n.Text}, self, tree.Declared)
	}
	outer := a.scope
	a.scope = a.newScope(outer)
	if a.python() {
		c.ref.fields = &a.scope.vars
	} else {
		a.scope.declare("this").value = self
		a.scope.declare(n.Text).value = self
		c.scope = a.scope
	}
	outerClass := a.frame.class
	a.frame.class = c
	for _, member := range n.Kid(1).From(0) {
		a.defineMember(c, member)
	}
	a.scope, a.frame.class = outer, outerClass
	a.decorate(n.Kid(2), self) // what a class's decorator returns is taken to be the class
	if hook := unbound(c.lineage[1:], "__init_subclass__"); len(hook.refs) > 0 {
		a.perhaps(func() { a.apply(hook, &call{node: n, args: []value{self}, spreads: true}) })
	}
	if h := a.historyOf(n); !h.defined {
		h.defined = true
		a.noteClass(c)
	}
	return self
}

func (c *class) inherit(bases value) {
	for _, base := range bases.refs {
		if base.kind == externalRef {
			c.outside = append(c.outside, base)
		} else if base.kind == classRef && len(c.lineage) < maxLineage {
			c.lineage = append(slices.DeleteFunc(c.lineage, func(k *class) bool { return slices.Contains(base.class.lineage, k) }), base.class.lineage...)
			c.outside = joinRefs(c.outside, base.class.outside)
			for _, ancestor := range base.class.lineage {
				ancestor.subclasses = append(ancestor.subclasses, c)
			}
		}
	}
}

func (a *analysis) defineMember(c *class, n *tree.Node) {
	isField := n.Is(tree.Assign) && n.Kid(0).Is(tree.Name)
	if isField && !n.Has(tree.Static) {
		c.variables = append(c.variables, n)
	}
	switch {
	case a.python() || !isField && !n.Is(tree.Func):
		a.statement(n)
		a.exit = running
	case n.Is(tree.Func) && n.Has(tree.Declared):
		a.write(c.ref.field(n.Text), a.function(n))
	case isField && n.Has(tree.Static):
		a.write(c.ref.field(n.Kid(0).Text), a.eval(n.Kid(1)))
	}
}

// extends reports whether a base from outside has one of these last names.
func (c *class) extends(names string) bool {
	return slices.ContainsFunc(c.outside, func(base *ref) bool { return among(base.last, names) })
}

func (c *class) remember(name string, v value) {
	if c.seen == nil {
		c.seen = map[string]value{}
	}
	if old := c.seen[name]; len(old.refs) < 8 {
		c.seen[name] = value{refs: joinRefs(old.refs, v.refs)}
	}
}

// classMember looks name up in classes, for self, which is an instance or a class.
func (a *analysis) classMember(lineage []*class, name string, self value) value {
	for _, c := range lineage {
		if s := c.ref.fields.get(name); s.isSet() {
			v := a.read(s)
			if !v.has(functionRef) {
				return v
			}
			bound := make([]value, 0, 2)
			for _, f := range v.refs {
				bound = append(bound, a.bind(f, self))
			}
			return joinAll(bound)
		}
	}
	switch {
	case len(lineage) == 0:
		return value{}
	case name == "prototype":
		return self
	case name == "__name__" || name == "name" && self.has(classRef):
		return literal(lineage[0].node.Text)
	case name == "__subclasses__":
		return a.newNative(func(*call) value {
			var all []value
			for _, sub := range lineage[0].subclasses {
				all = append(all, sub.ref.value())
			}
			return a.newList(all...)
		})
	case among(name, "model_validate model_validate_json parse_obj parse_raw") && self.has(classRef):
		return a.newNative(func(c *call) value {
			model := c.with()
			a.spreadKeywords(model, c.arg(0, "obj"))
			return a.construct(lineage[0], model)
		})
	}
	return a.member(a.outsideSelf(lineage[0]), name)
}

// unbound returns a member of the first of lineage that has it.
func unbound(lineage []*class, name string) value {
	for _, c := range lineage {
		if s := c.ref.fields.get(name); s.isSet() {
			return s.value
		}
	}
	return value{}
}

// outsideSelf returns an instance as its bases from outside the project see it.
func (a *analysis) outsideSelf(c *class) (v value) {
	for _, base := range c.outside {
		if !among(base.last, "ABC Generic Protocol BaseModel object Enum") {
			v.refs = joinRefs(v.refs, a.externalResult(base).refs)
		}
	}
	return v
}

// super returns the running method's instance, seen from above its class.
func (a *analysis) super() value {
	for s := a.scope; s != nil; s = s.parent {
		if s.function == nil || s.function.owner == nil {
			continue
		}
		name := "this"
		if a.python() {
			name = s.function.node.Kid(0).Kid(0).Kid(0).LastName()
		}
		r := a.newRef(superRef)
		r.binding = new(binding)
		if r.class = s.function.owner; s.vars.get(name) != nil {
			r.self = s.vars.get(name).value
		}
		return r.value()
	}
	return value{}
}

func (a *analysis) superMember(r *ref, name string) value {
	lineage := r.class.lineage
	if self := r.self.only(instanceRef); self != nil && slices.Contains(self.class.lineage, r.class) {
		lineage = self.class.lineage
	}
	if v := a.classMember(lineage[slices.Index(lineage, r.class)+1:], name, r.self); len(v.refs) > 0 {
		return v
	}
	return a.member(a.outsideSelf(r.class), name)
}
