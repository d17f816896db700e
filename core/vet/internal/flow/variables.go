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
