package flow

import (
	"slices"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func (a *analysis) evalAssign(n *tree.Node) value {
	target, source := n.Kid(0), n.Kid(1)
	if source == nil && a.python() || n.Has(tree.Declared) && a.linkImport(target, source) {
		return value{}
	}
	v := none
	switch n.Text {
	case "":
		if source != nil {
			v = a.eval(source)
		}
	case "||", "??", "&&":
		v = join(a.eval(target), a.eval(source))
	default:
		old, more := a.eval(target), a.eval(source)
		if list := old.only(listRef); list != nil && n.Text == "+" {
			a.push(list, a.spreadOut(more)...)
			return old
		}
		v = a.operate(n.Text, old, more)
	}
	if v.opaque() && n.Kid(2) != nil {
		v = join(v, a.ofType(n.Kid(2)))
	}
	if target.Is(tree.Name) {
		v = a.through(v, n.Line, target.Text)
	}
	a.assign(target, v, n.Flags)
	return v
}

const maxTrail = 16

// through notes in v's trails that it was given a name.
func (a *analysis) through(v value, line int32, name string) value {
	if v.risk() == 0 {
		return v
	}
	t := v.test
	v = v.changed(func(t *atom) {
		before := t.trail
		if before.length == maxTrail {
			before = before.before
		}
		t.trail = &step{before, a.scope.module, line, name, a.tick(), before.length + 1}
	})
	v.test = t
	return v
}

// assign gives v to a target. flags are those of the declaration, if it is one.
func (a *analysis) assign(target *tree.Node, v value, flags tree.Flags) {
	if target == nil {
		return
	}
	switch target.Kind {
	case tree.Name:
		a.write(a.variable(target.Text, flags), v)
	case tree.Member:
		a.assignMember(target, literal(target.Text), v)
	case tree.Index:
		a.assignMember(target, a.eval(target.Kid(1)), v)
	case tree.Default:
		a.assign(target.Kid(0), a.orDefault(v, target.Kid(1)), flags)
	case tree.List:
		for i, kid := range target.Kids {
			if kid.Is(tree.Spread) {
				a.assign(kid.Kid(0), a.sliceFrom(v, i), flags)
			} else if kid != nil {
				a.assign(kid, a.index(v, value{form: constant, text: strconv.Itoa(i)}).given(a.facts), flags)
			}
		}
	case tree.Object:
		for _, kid := range target.Kids {
			if kid.Is(tree.Pair) {
				a.assign(kid.Kid(1), a.index(v, a.eval(kid.Kid(0))).given(a.facts), flags)
			} else {
				a.assign(kid.Kid(0), v, flags)
			}
		}
	default:
		a.eval(target)
	}
}

func (a *analysis) orDefault(v value, otherwise *tree.Node) value {
	switch {
	case otherwise == nil:
		return v.known()
	case v.form == unset || v.form == null:
		return a.eval(otherwise)
	case v.form == unknown:
		return join(v, a.eval(otherwise))
	}
	return v
}

// variable returns the slot that an assignment to name sets.
func (a *analysis) variable(name string, flags tree.Flags) *slot {
	s := a.scope
	switch {
	case a.python() && !slices.Contains(s.outer, name):
		return s.declare(name)
	case !a.python() && flags&tree.Declared != 0:
		for flags&tree.Hoisted != 0 && s.isBlock {
			s = s.parent
		}
		return s.declare(name)
	}
	for ; s.parent != nil; s = s.parent {
		if found := s.vars.get(name); found != nil {
			return found
		}
	}
	return s.declare(name)
}

func (a *analysis) assignMember(target *tree.Node, key, v value) {
	owner := a.eval(target.Kid(0))
	a.noteAssignment(target, v)
	a.store(owner, key, v)
	if len(owner.refs) > 0 && !owner.has(externalRef) || key.form != exact {
		return
	}
	// The client's own object is being corrected, or a URL is being given a host.
	a.learn(owner.part(key.text).proves(anyRisk &^ a.contents(v).risk()))
	if among(key.text, "host hostname href") && target.Kid(0).Is(tree.Name) && v.risk()&host != 0 {
		a.assign(target.Kid(0), join(owner, v.bare()), 0)
	}
}

// store sets a member. It replaces the old value only if there is one owner.
func (a *analysis) store(owner, key, v value) {
	for _, r := range owner.refs {
		switch {
		case r.kind == listRef:
			a.push(r, v)
		case r.kind > functionRef:
		case key.form != exact && key.form != constant:
			a.widen(r, &r.unkeyed, v)
			if len(key.atoms) > 0 {
				a.write(r.field(keysField), join(r.field(keysField).value, key.bare()))
			}
		case len(owner.refs) == 1 && (a.run != nil || r.id > a.frame.born || len(v.refs) > 0 && r.kind != recordRef):
			a.write(r.field(key.text), v)
		default: // a table that is filled while the server starts loses no entry
			s := r.field(key.text)
			a.write(s, join(a.read(s), v))
		}
		if r.kind == instanceRef && a.run == nil && key.form == exact && len(v.refs) > 0 {
			r.class.remember(key.text, v)
		}
	}
}

// keysField holds the client's share in a record's keys.
const keysField = cutMark + "keys"

// copyMembers gives to the members of from.
func (a *analysis) copyMembers(to *ref, from value) {
	for _, r := range from.refs {
		if r.kind == listRef || r.kind > functionRef || r == to {
			continue
		}
		for name, s := range r.fields.all {
			v := a.read(s)
			if a.budget--; len(from.refs) > 1 || from.form != object {
				v = join(to.field(name).value, v)
			}
			a.write(to.field(name), v)
		}
		a.widen(to, &to.unkeyed, r.unkeyed.get())
		a.widen(to, &to.spread, r.spread.get())
	}
	if len(from.atoms) > 0 {
		for name, s := range to.fields.all {
			a.write(s, join(s.value, from.part(name)))
		}
		a.widen(to, &to.spread, from.bare())
	}
}
