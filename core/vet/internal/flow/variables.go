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
	spare   []slot
}

type entry struct {
	name string
	slot *slot
}

// reserve gives an empty table room for n slots at once.
func (t *table) reserve(n int) { t.entries, t.spare = make([]entry, 0, n), make([]slot, n) }

func (t *table) newSlot(v value, born int) *slot {
	if len(t.spare) == 0 {
		return &slot{value: v, born: born}
	}
	s := &t.spare[0]
	s.value, s.born, t.spare = v, born, t.spare[1:]
	return s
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
	outer    []string // names that Python declared global or nonlocal
}

func (a *analysis) newScope(parent *scope) *scope {
	return &scope{parent: parent, born: a.tick(), module: parent.module}
}

func (s *scope) declare(name string) *slot {
	if found := s.vars.get(name); found != nil {
		return found
	}
	made := s.vars.newSlot(nothing, s.born)
	made.local = true
	return s.vars.add(name, made)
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
