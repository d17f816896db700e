package flow

import (
	"slices"
	"strings"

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
	c := &class{ref: r, node: n, scope: a.scope}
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
	if !a.defined[n] {
		a.defined[n] = true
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

func (a *analysis) newInstance(of *class) *ref {
	r := a.newRef(instanceRef)
	if r.class = of; of.instance == nil && a.run == nil {
		of.instance = r
	}
	return r
}

// construct makes an instance.
func (a *analysis) construct(of *class, c *call) value {
	if of.extends("Enum StrEnum IntEnum") {
		a.learn(c.arg(0, "value").proves(anyRisk))
		return value{}
	}
	r := a.newInstance(of)
	a.initialise(r, c)
	return r.value()
}

func (a *analysis) initialise(r *ref, c *call) {
	of, name := r.class, "__init__"
	if of.scope.module.file.Language == tree.JavaScript {
		name = "constructor"
		a.setFields(r)
	}
	if init := a.classMember(of.lineage, name, r.value()); init.has(boundRef) {
		a.apply(init, c)
		return
	}
	a.fillModel(r, c)
	if hook := a.classMember(of.lineage, "__post_init__", r.value()); hook.has(boundRef) {
		a.apply(hook, c.with())
	}
}

// setFields runs the initialisers of a JavaScript instance's fields.
func (a *analysis) setFields(r *ref) {
	if a.active[r.class.node] > 0 {
		return
	}
	a.active[r.class.node]++
	outer := a.scope
	for _, c := range slices.Backward(r.class.lineage) {
		a.scope = a.newScope(c.scope)
		a.scope.declare("this").value = r.value()
		for _, n := range c.variables {
			if n.Kid(1) != nil {
				v := a.eval(n.Kid(1))
				a.store(r.value(), literal(n.Kid(0).Text), v)
				a.noteMember(literal(n.Kid(0).Text), v, n)
			}
		}
	}
	a.scope = outer
	a.active[r.class.node]--
}

// fillModel does what the constructor of a dataclass or a pydantic model does.
func (a *analysis) fillModel(r *ref, c *call) {
	at := 0
	for _, k := range slices.Backward(r.class.lineage) {
		for _, n := range k.variables {
			if n.Kid(2) != nil && at < len(c.args) {
				a.store(r.value(), literal(n.Kid(0).Text), c.args[at])
				at++
			}
		}
	}
	for _, k := range c.keywords {
		a.store(r.value(), literal(k.name), k.value)
	}
	if len(c.more.atoms) > 0 {
		a.widen(r, &r.spread, c.more)
	}
	if r.class.extends("BaseModel") {
		a.validate(r.value(), a.classSchema(r.class))
	}
}

// someInstance returns an instance for a value that is only known by its type.
func (a *analysis) someInstance(of *class) *ref {
	if of.standIn == nil {
		r := a.newRef(instanceRef)
		r.class, r.assumed, of.standIn = of, true, r
		// It outlives the handler that needs it first, so it is made as if at start-up.
		run, branchStart := a.run, a.branchStart
		a.run, a.branchStart = nil, 0
		a.perhaps(func() { a.initialise(r, &call{node: of.node, rest: value{}, spreads: true}) })
		a.run, a.branchStart = run, branchStart
		r.id = of.ref.id + 1 // a tick that only a scope has
		for _, s := range r.fields.all {
			s.born = r.id
		}
	}
	return of.standIn
}

// ofType returns what a value with this annotation may be.
func (a *analysis) ofType(annotation *tree.Node) (v value) {
	if annotation == nil || annotation.Is(tree.Name) && among(annotation.Text, "str int bool float string number boolean any dict list") {
		return v
	}
	t := a.eval(annotation)
	if t.form == exact {
		t = a.lookUp(strings.TrimSuffix(t.text, " | None"))
	}
	for _, r := range t.refs {
		if r.kind == classRef {
			v.refs = joinRefs(v.refs, []*ref{a.someInstance(r.class)})
		} else if r.kind == externalRef && r.family != ordinary {
			v.refs = joinRefs(v.refs, a.externalResult(r).refs)
		}
	}
	return v
}

func (a *analysis) instanceMember(r *ref, name string) value {
	self := r.value()
	if s := r.fields.get(name); s.isSet() {
		if !s.value.opaque() || s.value.isText() || s.value.test != nil || a.run != nil && r.id > a.run.start {
			return s.value
		}
		return join(join(s.value, value{}), a.likelyField(r.class, name))
	}
	if name == "constructor" || name == "__class__" {
		return r.class.ref.value()
	}
	v := a.classMember(r.class.lineage, name, self)
	if r.assumed {
		for _, sub := range r.class.subclasses[:min(len(r.class.subclasses), 500)] {
			if s := sub.ref.fields.get(name); s.isSet() && s.value.has(functionRef) {
				v = join(v, a.classMember(sub.lineage, name, a.someInstance(sub).value()))
			}
		}
	}
	if v.has(boundRef) {
		return v
	}
	if r.spread.isSet() {
		return r.spread.get().part(name)
	}
	if likely := a.likelyField(r.class, name); len(likely.refs) > 0 {
		return likely
	}
	return v
}

func (a *analysis) likelyField(of *class, name string) value {
	for _, c := range of.lineage {
		if v, ok := c.seen[name]; ok {
			return v
		}
		for _, n := range c.variables {
			if n.Kid(0).Text == name && n.Kid(2) != nil {
				outer := a.scope
				a.scope = c.scope
				defer func() { a.scope = outer }()
				return a.ofType(n.Kid(2))
			}
		}
	}
	return nothing
}

// classMember looks name up in classes, for self, which is an instance or a class.
func (a *analysis) classMember(lineage []*class, name string, self value) value {
	for _, c := range lineage {
		if s := c.ref.fields.get(name); s.isSet() {
			v := a.read(s)
			if !v.has(functionRef) {
				return v
			}
			var bound []value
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
