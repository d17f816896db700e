package flow

import "slices"

// recordMethod is a method of a dict or Map, or of the client's own object.
func (a *analysis) recordMethod(v value, c *call) (value, bool) {
	if !v.has(recordRef) && len(v.atoms) == 0 && (!v.has(instanceRef) || !among(c.name, "model_dump dict")) {
		return v, false
	}
	key := c.arg(0, "key").known()
	switch name := c.name; {
	case name == "get" || name == "pop" && len(c.args) > 0:
		found := a.index(v, key)
		if len(key.atoms) > 0 && a.contents(v).risk() == 0 && len(c.args) == 1 {
			found.test = &test{yes: key.proves(anyRisk)}
		}
		return join(found, c.arg(1, "default")), true
	case name == "set" || name == "setdefault":
		a.store(v, key, join(a.index(v, key), c.arg(1, "")))
		return a.index(v, key), true
	case name == "update":
		for _, r := range v.refs {
			a.copyMembers(r, key)
			a.copyMembers(r, a.keywordRecord(c.keywords, c.more))
		}
		return none, true
	case among(name, "copy model_dump dict model_copy"):
		return v, true
	case among(name, "keys values items entries") && !v.has(listRef):
		return a.view(name, v), true
	case name == "forEach" && v.has(recordRef):
		a.eachItem(a.view("entries", v), func(entry value) value {
			return a.apply(key, c.with(a.item(entry, "1"), a.item(entry, "0")))
		})
		return none, true
	}
	return v, false
}

// view returns the keys, values or entries of v.
func (a *analysis) view(what string, v value) value {
	var entries []value
	for _, r := range v.refs {
		switch r.kind {
		case recordRef, instanceRef:
			entries = append(entries, a.entriesOf(r)...)
		case listRef:
			entries = append(entries, a.numbered(r.items)...)
		}
	}
	if len(v.atoms) > 0 {
		entries = append(entries, a.newList(v.cut("key"), v.cut("item")))
	}
	for i, entry := range entries {
		if pair := entry.refs[0].items; what == "keys" {
			entries[i] = pair[0]
		} else if what == "values" {
			entries[i] = pair[1]
		}
	}
	if len(v.refs) == 0 && len(entries) == 0 {
		return value{}
	}
	return a.newList(entries...)
}

func (a *analysis) numbered(items []value) []value {
	pairs := make([]value, len(items))
	for i, item := range items {
		pairs[i] = a.newList(value{}, item)
	}
	return pairs
}

// eachItem returns the results of f for the items of a list.
func (a *analysis) eachItem(list value, f func(item value) value) (results []value) {
	a.inTurn(a.elementsOf(list, false), func(item value) {
		var v value
		p := a.explore(nil, func() { v = f(item.given(a.facts)) })
		a.keepWrites(path{writes: p.writes})
		a.learn(p.facts)
		results = append(results, v)
	})
	return results
}

func (a *analysis) listMethod(v value, c *call) (value, bool) {
	first := c.arg(0, "").known()
	isList := v.has(listRef)
	switch name := c.name; {
	case slices.ContainsFunc(first.refs, func(r *ref) bool { return r.kind >= functionRef }) && !a.python() &&
		among(name, "map flatMap forEach filter find findLast findIndex some every reduce"):
		return a.higherOrder(v, first, c), true
	case name == "join" && !a.python():
		return a.joinList(v, first), true
	case among(name, "slice substring substr"):
		return a.sliceFrom(v, 0), true
	case !isList && len(v.atoms) == 0:
	case among(name, "push append add unshift appendleft"):
		a.addTo(v, name == "unshift", c.withRest(c.args))
		return none, true
	case among(name, "extend update"):
		a.addTo(v, false, a.spreadOut(first))
		return none, true
	case among(name, "insert splice"):
		a.addTo(v, first.text == "0", c.args[min(1, len(c.args)):])
		return none, true
	case name == "concat" && (isList || first.has(listRef)):
		items := a.spreadOut(v)
		for _, more := range c.args {
			items = append(items, a.spreadOut(more)...)
		}
		return a.newList(items...), true
	case among(name, "pop shift at popleft") && isList:
		return a.element(v), true
	case among(name, "sort reverse flat values copy toSorted"):
		return v, true
	case name == "entries":
		return a.view(name, v), true
	}
	return v, false
}

func (a *analysis) addTo(lists value, inFront bool, items []value) {
	for _, r := range lists.refs {
		if r.kind != listRef {
			continue
		}
		before := len(r.items)
		if a.push(r, items...); inFront {
			r.items = slices.Concat(r.items[before:], r.items[:before])
		}
	}
}

// higherOrder is a method of JavaScript's arrays that takes a function.
func (a *analysis) higherOrder(list, f value, c *call) value {
	var kept []value
	total := c.arg(1, "").known()
	results := a.eachItem(list, func(item value) value {
		if c.name == "reduce" {
			total = join(total, a.applyTo(f, c, total, item))
			return total
		}
		v := a.applyTo(f, c, item, value{})
		if c.name == "map" || c.name == "forEach" {
			return v
		}
		item = item.given(v.truth().yes)
		item.test = &test{yes: v.truth().yes} // if there is such an item
		kept = append(kept, item)
		return v
	})
	switch c.name {
	case "map":
		return a.newList(results...)
	case "flatMap":
		return a.newList(a.spreadOut(joinAll(results))...)
	case "filter":
		v := a.newList(kept...)
		v.test = &test{yes: some(results).yes} // for its length
		return v
	case "find", "findLast":
		v := join(joinAll(kept), value{})
		v.test = new(some(results))
		return v
	case "findIndex":
		return value{form: position, test: new(some(results))}
	case "some":
		return tested(some(results))
	case "every":
		return tested(every(results))
	}
	return total
}
