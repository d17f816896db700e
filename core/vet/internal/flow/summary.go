package flow

import (
	"hash/maphash"
	"slices"
)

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

	maxNesting = 100_000 // of expressions, over all calls
)

// invoke calls a function of the project.
func (a *analysis) invoke(fn *ref, c *call) value {
	if a.nesting > maxNesting {
		a.unfinished = "calls nest too deeply to follow"
	}
	if fn.depth >= 2 || a.active[fn.node] >= 8 || a.nesting > maxNesting {
		return a.share(c).cut("recursion")
	}
	shape := a.shapeOf(fn, c)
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
	s.facts, s.throws, s.repeatable = f.ends.facts, result.form == unset, a.oldestChange >= s.start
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

// A detail is how much of its arguments a shape covers.
type detail uint8

const (
	whole detail = iota
	noText
	outline // of data, but each function and each instance from start-up
	sketch  // only which functions, not which closures
)

// A shape is a digest of arguments that leaves out which origins they have.
type shape struct {
	a      *analysis
	detail detail
	sum    uint64
	atoms  []atom
	left   int
}

var seed = maphash.MakeSeed()

func (a *analysis) shapeOf(fn *ref, c *call) *shape {
	s := &shape{a: a, left: 256}
	values := c.values()
	s.detail = a.detailFor(fn, values)
	if a.run != nil && s.detail < sketch {
		s.mix(uint64(a.run.leaked) + 1)
	}
	for _, k := range c.keywords {
		s.mix(maphash.String(seed, k.name))
	}
	if a.run == nil && s.detail == sketch {
		return s
	}
	s.add(c.self, 4)
	for _, v := range values {
		s.add(v, 4)
	}
	a.budget -= (256 - s.left) / 4
	return s
}

func (a *analysis) detailFor(fn *ref, values []value) detail {
	cheap := fn.cost < cheapRun*fn.runs
	switch {
	case a.run != nil && fn.cost > costForHandlers && !cheap && fn.runs >= runsAtStartUp:
		return sketch
	case a.run != nil && fn.runs >= runsWithContents:
		return outline
	case a.run != nil && fn.runs >= runsWithText:
		return noText
	case a.run != nil || fn.runs < runsAtStartUp && fn.cost < costAtStartUp || fn.registers:
		return whole
	case !cheap && fn.cost > costAtStartUp:
		return sketch
	case slices.ContainsFunc(values, func(v value) bool { return a.leadsToCode(v, 2) }):
		return whole
	}
	return outline
}

func (s *shape) mix(n uint64) { s.sum = (s.sum ^ n ^ s.sum>>29) * 0x9E3779B97F4A7C15 }

func (s *shape) add(v value, depth int) {
	s.left--
	s.mix(uint64(len(v.refs)) + 7)
	if s.detail == whole || v.form == constant && s.detail == noText && len(v.text) > 3 {
		s.mix(uint64(v.form) ^ maphash.String(seed, v.text))
	}
	if s.detail >= outline && s.a.run != nil {
		v = s.a.contents(v)
		s.mix(uint64(v.risk())<<16 | uint64(v.sure()))
		s.atoms = append(s.atoms, v.atoms[:min(1, len(v.atoms))]...)
	} else {
		for _, t := range v.given(s.a.facts).atoms {
			s.addAtom(t)
		}
	}
	for _, r := range v.refs {
		s.addRef(r, depth)
	}
}

func (s *shape) addAtom(t atom) {
	at := slices.IndexFunc(s.atoms, func(u atom) bool { return u.origin == t.origin })
	s.mix(uint64(at+1)<<48 | uint64(t.marks)<<32 | uint64(t.risk)<<16 | uint64(t.sure))
	if t.origin.cut {
		s.mix(maphash.String(seed, t.origin.name))
	}
	if at >= 0 {
		return
	}
	s.atoms = append(s.atoms, t)
	for _, k := range s.a.facts {
		if k.origin != t.origin && k.origin.within(t.origin) {
			s.mix(uint64(k.always)<<16 | uint64(k.maybe))
			for o := k.origin; o != t.origin; o = o.parent {
				s.mix(maphash.String(seed, o.name))
			}
		}
	}
}

// addRef adds an object that the running handler made by what it holds, and any
// other by its identity.
func (s *shape) addRef(r *ref, depth int) {
	run := s.a.run
	data := r.kind <= instanceRef && r.module == nil && (run == nil || r.id > run.start)
	switch {
	case r.kind == boundRef && run != nil && r.id > run.start && r.first == nil && depth > 0:
		s.mix(uint64(r.target.id))
		s.add(r.self, depth-1)
	case s.detail == sketch && r.kind == functionRef:
		s.mix(uint64(r.node.Line)<<32 ^ uint64(r.scope.module.namespace.id))
	case r.kind == instanceRef && data && run != nil && !s.a.holdsAnything(r):
		s.mix(uint64(r.class.ref.id))
	case s.detail >= outline && (data && (r.kind != instanceRef || run != nil) || r.kind == schemaRef):
		if r.class != nil {
			s.mix(uint64(r.class.ref.id))
		}
	case !data || run == nil || depth == 0 || s.left < 0:
		s.mix(uint64(r.id))
	default:
		if s.mix(uint64(r.kind)); r.class != nil {
			s.mix(uint64(r.class.ref.id))
		}
		for name := range r.fields.all {
			s.mix(maphash.String(seed, name))
		}
		for inner := range r.held {
			s.add(inner, depth-1)
		}
	}
}

// holdsAnything reports whether an instance has more in it than the server's plain data.
func (a *analysis) holdsAnything(r *ref) bool {
	for v := range r.held {
		if len(v.atoms) > 0 || v.isText() || len(v.refs) > 0 && (a.leadsToCode(v, 1) || v.has(externalRef) || len(a.contents(v).atoms) > 0) {
			return true
		}
	}
	return false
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
	for _, item := range r.items {
		copied.items = append(copied.items, t.value(item))
	}
	slots, born := make([]slot, r.fields.len()), copied.id
	if !t.repeating && t.a.run != nil {
		born = 0
	}
	copied.fields = &table{names: make([]string, 0, len(slots)), slots: make([]*slot, 0, len(slots))}
	for i := range slots {
		slots[i] = slot{value: t.value(r.fields.slots[i].value), born: born}
		copied.fields.add(r.fields.names[i], &slots[i])
	}
	if r.unkeyed != nil {
		copied.made(&copied.unkeyed).value = t.value(r.unkeyed.value)
	}
	if r.spread != nil {
		copied.made(&copied.spread).value = t.value(r.spread.value)
	}
	return copied
}
