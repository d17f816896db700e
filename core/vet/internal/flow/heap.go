package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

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
	// assumed is true if an instance is of its class or of any subclass.
	assumed bool

	alone [1]*ref // itself, so that a value of it needs no memory

	fields *table
	// Of a record or instance: what was stored under unknown keys, and the client's
	// objects whose members it has taken over.
	unkeyed, spread *slot   // nil until they are written
	items           []value // of a list
	// returned is what held when a function returned this record. Of a list, it is
	// what holds if it is empty, as a list of errors may be.
	returned facts
	module   *module // if this is a module's namespace

	*function        // of a function
	class     *class // of a class or instance, or what a superRef looks above
	*binding         // of a boundRef or superRef
	bindings  map[*ref]*ref
	*external         // of an externalRef
	schema    *schema // of a schemaRef
	native    func(c *call) value
}

// A binding is what a function has been given ahead of its call.
type binding struct {
	target *ref
	self   value
	first  *call // its first arguments, if any
}

func (a *analysis) tick() int {
	a.clock++
	return a.clock
}

func (a *analysis) newRef(kind refKind) *ref {
	a.budget -= 2
	r := &ref{id: a.tick(), kind: kind}
	r.alone[0] = r
	return r
}

// get returns the value of a slot that may be nil.
func (s *slot) get() value {
	if s == nil {
		return nothing
	}
	return s.value
}

// made returns r's slot at place, which it makes if need be.
func (r *ref) made(place **slot) *slot {
	if *place == nil {
		*place = &slot{value: nothing, born: r.id}
	}
	return *place
}

// widen adds v to what r's slot at place may be.
func (a *analysis) widen(r *ref, place **slot, v value) {
	if v.form != unset {
		a.write(r.made(place), join((*place).get(), v))
	}
}

func (a *analysis) newList(items ...value) value {
	r := a.newRef(listRef)
	if a.budget -= len(items) / 4; len(items) > maxPlainItems {
		items = a.condense(items)
	}
	r.items = items
	return r.value()
}

// maxPlainItems is above the length of a command line.
const maxPlainItems = 256

// condense joins the later items of a long list, but for those that may be tools.
func (a *analysis) condense(items []value) []value {
	kept, rest := slices.Clone(items[:maxPlainItems/2]), []value{}
	seen := map[*ref]bool{}
	for _, item := range items[maxPlainItems/2:] {
		if len(item.refs) == 1 && !seen[item.refs[0]] && len(kept) < maxItems && a.leadsToCode(item, 2) {
			kept, seen[item.refs[0]] = append(kept, item), true
		} else {
			rest = append(rest, item)
		}
	}
	if len(rest) == 0 {
		return kept
	}
	return append(kept, joinAll(rest))
}

func (a *analysis) newNative(run func(*call) value) value {
	r := a.newRef(nativeRef)
	r.native = run
	return r.value()
}

func (r *ref) callable() bool { return r.kind == functionRef || r.kind == boundRef }

// field returns a field's slot, which it makes if need be.
func (r *ref) field(name string) *slot {
	if s := r.fields.get(name); s != nil {
		return s
	}
	if r.fields == nil {
		r.fields = new(table)
	}
	return r.fields.addNew(name, slot{value: nothing, born: r.id})
}

func (a *analysis) python() bool { return a.scope.module.file.Language == tree.Python }

// noteChange records that something made at born now holds v, which summaries
// of the functions being run cannot repeat.
func (a *analysis) noteChange(born int, v value) {
	a.oldestChange = min(a.oldestChange, born)
	if a.run == nil || a.contents(v).risk() == 0 {
		return
	}
	if a.changes++; born < a.run.start {
		a.run.leaked = a.tick()
	}
}

const maxItems = 10_000

// push adds to a list. Lists only grow, whichever branch is taken.
func (a *analysis) push(list *ref, items ...value) {
	if a.run != nil && list.id < a.run.start {
		a.run.grown = append(a.run.grown, grown{list, list.items})
	}
	a.lastPushed = list
	for _, item := range items {
		if !item.opaque() {
			a.noteChange(list.id, item)
		}
		if n := len(list.items); n < maxPlainItems || n < maxItems && !item.opaque() {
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
	_ = yield(r.unkeyed.get()) && yield(r.spread.get())
}
