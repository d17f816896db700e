package flow

// An exit is how a path ended. Of several, the least is the one that matters.
type exit uint8

const (
	running exit = iota
	jumped       // by break or continue
	returned
	thrown
)

// A write is a slot and a value: in the journal the old one, in a path the new.
type write struct {
	slot  *slot
	value value
}

// A path is what one branch did.
type path struct {
	writes []write
	facts  facts // learnt on it
	exit   exit
}

// explore runs a branch on which assumed holds, undoes it, and returns what it did.
func (a *analysis) explore(assumed facts, run func()) path {
	base, mark, outerStart := a.facts, len(a.journal), a.branchStart
	a.facts, a.branchStart = base.and(assumed.plain()), a.tick()
	run()
	p := path{facts: a.facts[len(base):], exit: a.exit}
	stamp := a.tick()
	for i := len(a.journal) - 1; i >= mark; i-- {
		old := a.journal[i]
		if old.slot.stamp != stamp {
			old.slot.stamp = stamp
			p.writes = append(p.writes, write{old.slot, old.slot.value})
		}
		old.slot.value = old.value
	}
	a.budget -= len(a.journal) - mark
	a.facts, a.journal, a.branchStart, a.exit = base, a.journal[:mark], outerStart, running
	return p
}

// merge continues after any one of paths. If settings choose between them, and
// not the client, a check on only some of them counts as optional.
func (a *analysis) merge(settings bool, paths ...path) {
	live := make([]path, 0, 2)
	ending := thrown
	for _, p := range paths {
		if ending = min(ending, p.exit); p.exit == running {
			live = append(live, p)
		}
	}
	if len(live) == 1 {
		for _, w := range live[0].writes {
			a.write(w.slot, w.value)
		}
	} else {
		a.mergeWrites(live)
	}
	var common facts
	for i, p := range live {
		if settings {
			p.facts = p.facts.and(bySetting)
		}
		if i > 0 {
			p.facts = common.or(p.facts)
		}
		common = p.facts
	}
	for _, p := range paths {
		if p.exit == jumped || p.exit == returned {
			a.keepWrites(p)
		}
	}
	a.learn(common)
	a.exit = ending
}

func (a *analysis) mergeWrites(live []path) {
	type merged struct {
		slot   *slot
		values []value
		last   int // the last path that wrote it, from 1
		kept   bool
	}
	var all []merged
	base := a.clock + 1 // a slot's stamp, less this, is its place in all
	for i, p := range live {
		for _, w := range p.writes {
			if w.slot.stamp < base {
				w.slot.stamp = a.tick()
				all = append(all, merged{slot: w.slot})
			}
			m := &all[w.slot.stamp-base]
			if m.last < i && !m.kept {
				m.values, m.kept = append(m.values, unwritten(w.slot, live[m.last:i])), true
			}
			m.values, m.last = append(m.values, w.value.leaving(p.facts)), i+1
		}
	}
	for _, m := range all {
		if m.last < len(live) {
			m.values = append(m.values, unwritten(m.slot, live[m.last:]))
		}
		v := joinAll(m.values)
		a.budget -= len(v.refs) * len(m.values) / 4
		a.write(m.slot, v)
	}
}

// unwritten returns a slot's value after paths that left it alone.
func unwritten(s *slot, paths []path) value {
	if len(paths) == 1 {
		return s.value.leaving(paths[0].facts)
	}
	return s.value
}

// keepWrites adds what a path wrote to what the slots have.
func (a *analysis) keepWrites(p path) {
	for _, w := range p.writes {
		if p.exit != returned || !w.slot.local || w.slot.born < a.frame.born {
			a.budget -= len(w.value.refs) / 4
			a.write(w.slot, join(w.slot.value, w.value.leaving(p.facts)))
		}
	}
}

// perhaps runs something that may or may not happen, and credits none of its checks.
func (a *analysis) perhaps(run func()) {
	p := a.explore(nil, run)
	p.exit = running
	a.keepWrites(p)
}

func (a *analysis) learn(f facts) {
	if len(f) > 0 {
		a.facts = a.facts.and(f.plain())
	}
}

// A meeting collects the facts of paths that join at one point.
type meeting struct {
	base    int // how many facts held before the paths parted
	facts   facts
	arrived bool
}

func (m *meeting) arrive(f facts) {
	if m.arrived {
		f = m.facts.or(f)
	}
	m.facts, m.arrived = f, true
}
