package flow

import "slices"

// A summary is what a function does with arguments of one shape. It is stated in
// terms of the atoms that they had, and so can be repeated for any others.
type summary struct {
	atoms  []atom // of the arguments, in the order in which shape met them
	start  int    // what was made after this is the call's own
	result value
	facts  facts
	throws bool // it never returns
	// repeatable is false if the call did more than this says, such as changing an
	// argument or making a closure.
	repeatable bool
}

// A function is run again for each new shape of its arguments. As it gathers
// runs, shapes are told apart by less, which bounds their number.
const (
	runsWithText     = 40
	runsWithContents = 160
	runsAtStartUp    = 6 // for arguments that hold no code

	// A run that a summary cannot repeat is made again if the function is cheap,
	// or has not cost much yet.
	cheapRun        = 80
	costAtStartUp   = 4_000
	costForHandlers = 100_000

	// maxRecursing is how many functions may be on the stack for a second time.
	maxRecursing = 1
	maxNesting   = 100_000 // of expressions, over all calls
)

// invoke calls a function of the project.
func (a *analysis) invoke(fn *ref, c *call) value {
	if a.nesting > maxNesting {
		a.unfinished = "calls nest too deeply to follow"
	}
	if fn.depth >= 2 || fn.depth == 1 && a.recursing >= maxRecursing || fn.history.active >= 8 || a.nesting > maxNesting {
		return a.share(c).cut("recursion")
	}
	shape := &shape{a: a, left: maxShapeValues}
	shape.addCall(fn, c)
	s := fn.summaries[shape.sum]
	if s != nil && (s.repeatable || shape.detail >= outline) {
		return a.repeat(s, shape)
	}
	fn.runs++
	outerChange, repeats := a.oldestChange, a.repeats
	s = &summary{atoms: shape.atoms, start: a.tick()}
	a.oldestChange, a.repeats = s.start, 1
	budget, registered := a.budget, len(a.registered)+len(a.suspects)
	f := a.execute(fn, c)
	fn.cost, fn.registers = fn.cost+budget-a.budget, fn.registers || len(a.registered)+len(a.suspects) > registered
	result := joinAll(f.results)
	if f.yields.form != unset {
		result = f.yields
	}
	if result.form == unknown && result.opaque() {
		result.refs = a.ofTypeIn(fn.scope, fn.node.Kid(3)).refs
	}
	s.facts, s.throws, s.repeatable = f.ends.facts, result.form == unset, a.oldestChange >= s.start
	a.spareFrames.put(f)
	a.oldestChange, a.repeats = min(a.oldestChange, outerChange), repeats

	s.result = (&translation{a: a, from: s, left: maxCopied}).value(result.known())
	if fn.summaries == nil {
		fn.summaries = map[uint64]*summary{}
	}
	fn.summaries[shape.sum] = s
	a.conclude(s, s.facts)
	return result.known()
}

// conclude goes on after a call. One that never returns ends only a branch:
// elsewhere it is more likely a method that a subclass overrides.
func (a *analysis) conclude(s *summary, learnt facts) {
	a.learn(learnt)
	if s.throws && a.run != nil && a.frame.guard != unguarded {
		a.exit = thrown
	}
}

func (a *analysis) repeat(s *summary, shape *shape) value {
	t := &translation{a: a, from: s, to: shape.atoms, left: maxCopied, repeating: a.run != nil}
	v := t.value(s.result)
	if shape.detail != whole && v.form != object {
		v.form, v.text = unknown, ""
	}
	a.conclude(s, t.facts(s.facts))
	return v
}

const maxCopied = 100

// A translation copies a summary's result for other arguments.
type translation struct {
	a      *analysis
	from   *summary
	to     []atom // nil to keep the origins
	copies map[*ref]*ref
	// repeating is true if the copy is for a handler, not for the summary itself.
	repeating bool
	left      int
}

func (t *translation) origin(o *origin) (*origin, *step) {
	for i, old := range t.from.atoms[:min(len(t.from.atoms), len(t.to))] {
		if old.origin == o {
			return t.to[i].origin, t.to[i].trail
		}
	}
	if o.parent == nil {
		return nil, nil
	}
	parent, trail := t.origin(o.parent)
	if parent == nil {
		return nil, nil
	}
	return parent.part(o.name), trail
}

// ancestor translates an origin that an argument was cut from.
func (t *translation) ancestor(o *origin) *origin {
	for i, old := range t.from.atoms[:min(len(t.from.atoms), len(t.to))] {
		if old.origin.whole() == o {
			return t.to[i].origin.whole()
		}
	}
	return o
}

func (t *translation) facts(f facts) facts {
	if len(t.to) == 0 {
		return f
	}
	f = slices.Clone(f)
	for i, k := range f {
		if k.isSetting() {
			continue
		}
		if f[i].origin, _ = t.origin(k.origin); f[i].origin == nil {
			f[i].origin = t.ancestor(k.origin)
		}
	}
	return f
}

func (t *translation) value(v value) value {
	if old := v.test; len(t.to) > 0 {
		v = v.changed(func(u *atom) {
			if o, trail := t.origin(u.origin); o != nil {
				u.origin, u.trail = o, trail
			}
		})
		if old != nil {
			v.test = &test{t.facts(old.yes), t.facts(old.no), old.neverYes, old.neverNo, t.facts(old.atStart)}
		}
	}
	if slices.ContainsFunc(v.refs, func(r *ref) bool { return r.id > t.from.start }) {
		refs := make([]*ref, len(v.refs))
		for i, r := range v.refs {
			refs[i] = t.ref(r)
		}
		v.refs = sortedRefs(refs)
	}
	return v
}

func (t *translation) ref(r *ref) *ref {
	if r.id < t.from.start || r.kind == externalRef || r.kind == schemaRef || r.module != nil {
		return r
	}
	if t.repeating && r.kind == instanceRef && len(t.to) == 0 {
		return r // it holds nothing of the client's, and what is put in it is undone
	}
	if copied := t.copies[r]; copied != nil {
		return copied
	}
	if t.left -= 1 + (len(r.items)+r.fields.len())/8; r.kind > instanceRef || t.left < 0 {
		t.from.repeatable = false
		return r
	}
	if t.copies == nil {
		t.copies = map[*ref]*ref{}
	}
	copied := t.a.newRef(r.kind)
	t.copies[r], copied.class, copied.returned = copied, r.class, t.facts(r.returned)
	copied.items = slices.Grow(copied.items, len(r.items))
	for _, item := range r.items {
		copied.items = append(copied.items, t.value(item))
	}
	born := copied.id
	if !t.repeating && t.a.run != nil {
		born = 0
	}
	if r.kind != listRef || r.fields != nil {
		copied.fields = new(table)
		copied.fields.reserve(r.fields.len())
	}
	for i := range r.fields.len() {
		e := r.fields.entries[i]
		copied.fields.addNew(e.name, slot{value: t.value(e.slot.value), born: born})
	}
	if r.unkeyed != nil {
		copied.made(&copied.unkeyed).value = t.value(r.unkeyed.value)
	}
	if r.spread != nil {
		copied.made(&copied.spread).value = t.value(r.spread.value)
	}
	return copied
}
