package flow

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

// A refKind is a type of thing that values refer to.
type refKind uint8

const (
	recordRef   refKind = iota // a dict, map, plain object or module
	listRef                    // a list, tuple, array or set
	instanceRef                // of a class of the project
	classRef                   // a class of the project
	functionRef                // a closure
	boundRef                   // a function with its self or first arguments
	superRef                   // an instance, seen from above one of its classes
	externalRef                // something outside the project, known by its name
	schemaRef                  // a description of valid input
	nativeRef                  // a function of the analysis's own
)

// A ref is a thing with identity.
type ref struct {
	id   int // on the analysis's clock
	kind refKind

	fields *table
	// Of a record or instance: what was stored under unknown keys, and the client's
	// objects whose members it has taken over.
	unkeyed, spread slot
	items           []value // of a list
	// returned is what held when a function returned this record.
	returned facts
	module   *module // if this is a module's namespace

	*function        // of a function
	class     *class // of a class or instance, or what a superRef looks above
	assumed   bool   // the instance is of class or of any subclass
	target    *ref   // of a boundRef
	self      value  // of a boundRef or superRef
	first     *call  // a boundRef's first arguments
	bindings  map[*ref]*ref
	*external         // of an externalRef
	schema    *schema // of a schemaRef
	native    func(c *call) value
}

func (a *analysis) tick() int {
	a.clock++
	return a.clock
}

func (a *analysis) newRef(kind refKind) *ref {
	id := a.tick()
	a.budget -= 2
	return &ref{id: id, kind: kind, unkeyed: slot{value: nothing, born: id}, spread: slot{value: nothing, born: id}}
}

func (a *analysis) newList(items ...value) value {
	r := a.newRef(listRef)
	r.items = items
	return r.value()
}

func (a *analysis) newNative(run func(*call) value) value {
	r := a.newRef(nativeRef)
	r.native = run
	return r.value()
}

func (r *ref) callable() bool { return r.kind == functionRef || r.kind == boundRef }

// A slot is a variable or a field.
type slot struct {
	value value
	born  int // when its scope or object was made
	// link stands for the value of an imported name, which can change later.
	link  *link
	local bool // it is a variable
	given bool // it is a parameter that still has its argument
	stamp int  // scratch, for explore and merge
}

type link struct {
	module *module
	name   string
	busy   bool
}

// A table holds slots by name, in the order in which they were made.
type table struct {
	names []string
	slots []*slot
	index map[string]*slot // once there are many
}

func (t *table) get(name string) *slot {
	switch {
	case t == nil:
		return nil
	case t.index != nil:
		return t.index[name]
	}
	for i, n := range t.names {
		if n == name {
			return t.slots[i]
		}
	}
	return nil
}

func (t *table) add(name string, s *slot) *slot {
	t.names, t.slots = append(t.names, name), append(t.slots, s)
	if t.index != nil {
		t.index[name] = s
	} else if len(t.names) > 12 {
		t.index = make(map[string]*slot, 32)
		for i, n := range t.names {
			t.index[n] = t.slots[i]
		}
	}
	return s
}

func (t *table) len() int {
	if t == nil {
		return 0
	}
	return len(t.names)
}

// all yields the slots that there were when it began, and that have a value.
func (t *table) all(yield func(string, *slot) bool) {
	for i := range t.len() {
		if s := t.slots[i]; s.isSet() && !yield(t.names[i], s) {
			return
		}
	}
}

func (s *slot) isSet() bool { return s != nil && (s.value.form != unset || s.link != nil) }

// field returns a field's slot, which it makes if need be.
func (r *ref) field(name string) *slot {
	if s := r.fields.get(name); s != nil {
		return s
	}
	if r.fields == nil {
		r.fields = new(table)
	}
	return r.fields.add(name, &slot{value: nothing, born: r.id})
}

// A scope holds variables.
type scope struct {
	vars   table
	parent *scope
	born   int
	module *module
	// function is the closure being run. It is nil for a block, class or module.
	function *ref
	isBlock  bool
	outer    []string // names that Python declared global or nonlocal
}

func (a *analysis) newScope(parent *scope) *scope {
	return &scope{parent: parent, born: a.tick(), module: parent.module}
}

func (s *scope) declare(name string) *slot {
	if found := s.vars.get(name); found != nil {
		return found
	}
	return s.vars.add(name, &slot{value: nothing, born: s.born, local: true})
}

func (s *scope) find(name string) *slot {
	for ; s != nil; s = s.parent {
		if found := s.vars.get(name); found.isSet() {
			return found
		}
	}
	return nil
}

func (a *analysis) python() bool { return a.scope.module.file.Language == tree.Python }

func (a *analysis) read(s *slot) value {
	l := s.link
	if l == nil {
		return s.value
	}
	if l.busy {
		return value{}
	}
	l.busy = true
	defer func() { l.busy = false }()
	return a.member(a.exportsOf(l.module), l.name)
}

// write sets a slot, so that the branch being explored can undo it.
func (a *analysis) write(s *slot, v value) {
	if s.link != nil {
		s.value, s.link = a.read(s), nil
	}
	if s.born < a.branchStart {
		a.journal = append(a.journal, write{s, s.value})
	}
	if len(v.atoms) > 0 && v.risk()&^s.value.risk() != 0 || len(v.refs) > 0 && !sameRefs(v.refs, s.value.refs) {
		a.noteChange(s.born, v)
	}
	s.value, s.given = v, false
}

func sameRefs(a, b []*ref) bool { return len(a) == len(b) && a[0] == b[0] }

// noteChange records that something made at born now holds v, which summaries
// of the functions being run cannot repeat.
func (a *analysis) noteChange(born int, v value) {
	a.oldestChange = min(a.oldestChange, born)
	a.changes++
	if a.run != nil && born < a.run.start && a.contents(v).risk() != 0 {
		a.run.leaked = a.tick()
	}
}

const maxItems = 10_000

// push adds to a list. Lists only grow, whichever branch is taken.
func (a *analysis) push(list *ref, items ...value) {
	if a.run != nil && list.id < a.run.start {
		a.run.grown = append(a.run.grown, grown{list, list.items})
	}
	for _, item := range items {
		if !item.opaque() {
			a.noteChange(list.id, item)
		}
		if len(list.items) < maxItems {
			list.items = append(list.items, item)
		}
	}
	a.budget -= len(items)
}

// contents returns v with the client's share in all that it holds, as if it
// were turned into text.
func (a *analysis) contents(v value) value {
	if a.run == nil || len(v.refs) == 0 {
		return v
	}
	left := 200
	v.atoms = a.gather(v, 4, &left)
	return v.given(a.facts)
}

func (a *analysis) gather(v value, depth int, left *int) []atom {
	atoms := v.atoms
	for _, r := range v.refs {
		if r.kind > listRef || depth == 0 || r.id < a.run.start && a.run.leaked == 0 {
			continue
		}
		for inner := range r.held {
			if *left--; *left < 0 {
				return atoms
			}
			atoms = joinAtoms(atoms, a.gather(inner, depth-1, left))
		}
	}
	return atoms
}

// held yields the values in r.
func (r *ref) held(yield func(value) bool) {
	for _, item := range r.items {
		if !yield(item) {
			return
		}
	}
	for _, s := range r.fields.all {
		if !yield(s.value) {
			return
		}
	}
	_ = yield(r.unkeyed.value) && yield(r.spread.value)
}
