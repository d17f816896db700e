package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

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
	h := a.historyOf(r.class.node)
	if h.active > 0 {
		return
	}
	h.active++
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
	h.active--
}

// fillModel does what the constructor of a dataclass or a pydantic model does.
func (a *analysis) fillModel(r *ref, c *call) {
	if r.fields == nil && len(c.args)+len(c.keywords) > 0 {
		r.fields = new(table)
		r.fields.reserve(len(c.args) + len(c.keywords))
	}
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

func (a *analysis) ofTypeIn(s *scope, annotation *tree.Node) value {
	outer := a.scope
	a.scope = s
	defer func() { a.scope = outer }()
	return a.ofType(annotation)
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
				return a.ofTypeIn(c.scope, n.Kid(2))
			}
		}
	}
	return nothing
}
