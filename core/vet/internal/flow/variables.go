package flow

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
	entries []entry
	index   map[string]*slot // once there are many
}

type entry struct {
	name string
	slot *slot
}

// reserve gives an empty table room for n slots at once.
func (t *table) reserve(n int) {
	t.entries = make([]entry, n)
	slots := make([]slot, n)
	for i := range slots {
		t.entries[i].slot = &slots[i]
	}
	t.entries = t.entries[:0]
}

// emptied returns a table that has t's slots as its room.
func (t *table) emptied() table { return table{entries: t.entries[:0]} }

// addNew adds a slot of its own, which it takes from the room past its entries if it can.
func (t *table) addNew(name string, initial slot) *slot {
	var s *slot
	if n := len(t.entries); n < cap(t.entries) {
		s = t.entries[:n+1][n].slot
	}
	if s == nil {
		s = new(slot)
	}
	*s = initial
	return t.add(name, s)
}

func (t *table) get(name string) *slot {
	switch {
	case t == nil:
		return nil
	case t.index != nil:
		return t.index[name]
	}
	for _, e := range t.entries {
		if e.name == name {
			return e.slot
		}
	}
	return nil
}

func (t *table) add(name string, s *slot) *slot {
	if t.entries == nil {
		t.entries = make([]entry, 0, 4)
	}
	t.entries = append(t.entries, entry{name, s})
	if t.index != nil {
		t.index[name] = s
	} else if len(t.entries) > 12 {
		t.index = make(map[string]*slot, 32)
		for _, e := range t.entries {
			t.index[e.name] = e.slot
		}
	}
	return s
}

func (t *table) len() int {
	if t == nil {
		return 0
	}
	return len(t.entries)
}

// all yields the slots that there were when it began, and that have a value.
func (t *table) all(yield func(string, *slot) bool) {
	for i := range t.len() {
		if e := t.entries[i]; e.slot.isSet() && !yield(e.name, e.slot) {
			return
		}
	}
}

func (s *slot) isSet() bool { return s != nil && (s.value.form != unset || s.link != nil) }

// A scope holds variables.
type scope struct {
	vars   table
	parent *scope
	born   int
	module *module
	// function is the closure being run. It is nil for a block, class or module.
	function *ref
	isBlock  bool
	kept     bool     // a closure or a class has it
	outer    []string // names that Python declared global or nonlocal
}

func (a *analysis) newScope(parent *scope) *scope {
	return &scope{parent: parent, born: a.tick(), module: parent.module}
}

// enter makes a new scope the current one, until it is given to leave.
func (a *analysis) enter(parent *scope) *scope {
	s := a.spareScopes.take()
	*s = scope{vars: s.vars.emptied(), parent: parent, born: a.tick(), module: parent.module}
	a.scope = s
	return s
}

// leave goes back from s to outer. Unless s was kept, nothing refers to it or its
// slots any more: only a branch that began within it can have noted them.
func (a *analysis) leave(s, outer *scope) {
	if a.scope = outer; !s.kept {
		a.spareScopes.put(s)
	}
}

// keep returns s for something that may outlive it.
func (s *scope) keep() *scope {
	for outer := s; outer != nil && !outer.kept; outer = outer.parent {
		outer.kept = true
	}
	return s
}

func (s *scope) declare(name string) *slot {
	if found := s.vars.get(name); found != nil {
		return found
	}
	return s.vars.addNew(name, slot{value: nothing, born: s.born, local: true})
}

func (s *scope) find(name string) *slot {
	for ; s != nil; s = s.parent {
		if found := s.vars.get(name); found.isSet() {
			return found
		}
	}
	return nil
}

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
	if s.local && s.born > a.frame.born && s.value.form == unset { // a new variable changes nothing that was there
		s.value = v
		return
	}
	if len(v.atoms) > 0 && v.risk()&^s.value.risk() != 0 || len(v.refs) > 0 && !sameRefs(v.refs, s.value.refs) {
		a.noteChange(s.born, v)
	}
	s.value, s.given = v, false
}

func sameRefs(a, b []*ref) bool { return len(a) == len(b) && a[0] == b[0] }
