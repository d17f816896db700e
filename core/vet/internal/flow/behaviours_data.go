package flow

// What library functions on collections and objects return.

func makesList(a *analysis, c *call) value {
	from := c.arg(0, "")
	if from.form == unset {
		return a.newList()
	}
	if f := c.arg(1, ""); c.name == "from" && len(f.refs) > 0 {
		return a.newList(a.eachItem(from, func(item value) value { return a.applyTo(f, c, item) })...)
	}
	return a.newList(a.spreadOut(from)...)
}

// makesRecord makes a dict, Map or object from another, from pairs or from keywords.
func makesRecord(a *analysis, c *call) value {
	v, from := a.keywordRecord(c.keywords, c.more), c.arg(0, "")
	if c.name == "Map" {
		v.refs[0].field(mapField).value = none
	}
	if !from.has(listRef) {
		a.copyMembers(v.refs[0], from)
		return v
	}
	for _, pair := range a.elementsOf(from, false) {
		a.store(v, a.item(pair, "0"), a.item(pair, "1"))
	}
	return v
}

func (a *analysis) item(list value, at string) value {
	return a.index(list, value{form: constant, text: at})
}

func picksElement(a *analysis, c *call) value {
	if len(c.args) > 1 && c.name != "next" {
		return value{} // the least or greatest of numbers
	}
	items := a.elementsOf(c.arg(0, ""), false)
	return join(joinAll(items), c.arg(1, "default")).known()
}

func viewOf(what string) behaviour {
	return func(a *analysis, c *call) value { return a.view(what, c.arg(0, "")) }
}

func enumerates(a *analysis, c *call) value {
	return a.newList(a.numbered(a.spreadOut(c.arg(0, "")))...)
}

func zips(a *analysis, c *call) value {
	row := make([]value, len(c.args))
	for i, list := range c.args {
		row[i] = a.element(list)
	}
	return a.newList(a.newList(row...))
}

func mapsOrFilters(a *analysis, c *call) value {
	f := c.arg(0, "").known()
	return a.newList(a.eachItem(c.arg(1, ""), func(item value) value {
		if f.form == null {
			return item
		}
		inner := c.with(item)
		inner.name = c.node.Kid(1).LastName()
		v := a.apply(f, inner)
		if c.name == "filter" {
			return item.given(v.truth().yes)
		}
		return v
	})...)
}

func anyOrAll(a *analysis, c *call) value {
	items := a.elementsOf(c.arg(0, ""), false)
	if c.name == "any" {
		return tested(some(items))
	}
	return tested(every(items))
}

func listsArguments(a *analysis, c *call) value { return a.newList(c.withRest(c.args)...) }

func getsAttribute(a *analysis, c *call) value {
	return join(a.index(c.arg(0, "").known(), c.arg(1, "").known()), c.arg(2, ""))
}

func setsAttribute(a *analysis, c *call) value {
	a.store(c.arg(0, ""), c.arg(1, ""), c.arg(2, "").known())
	return none
}

// listsMembers is dir and inspect.getmembers.
func listsMembers(a *analysis, c *call) value {
	var items []value
	for _, r := range c.arg(0, "").refs {
		if r.kind == listRef || r.kind > classRef {
			continue
		}
		for _, name := range a.memberNames(r, true) {
			if c.name == "dir" {
				items = append(items, literal(name))
			} else {
				items = append(items, a.newList(literal(name), a.memberOf(r, name)))
			}
		}
	}
	return a.newList(items...)
}

func assignsMembers(a *analysis, c *call) value {
	target := c.arg(0, "").known()
	for _, r := range target.refs {
		for _, from := range c.withRest(c.args[1:]) {
			if r.kind != listRef && r.kind <= functionRef {
				a.copyMembers(r, from)
			}
		}
	}
	return target
}

func hasOwn(a *analysis, c *call) value { return tested(a.contains(c.arg(0, ""), c.arg(1, ""))) }

func definesProperty(a *analysis, c *call) value {
	owner, key, described := c.arg(0, "").known(), c.arg(1, ""), c.arg(2, "")
	if getter := a.ownMember(described, "get"); key.form == exact && len(getter.refs) > 0 {
		a.defineGetter(owner, key.text, getter)
	} else if v := a.ownMember(described, "value"); v.form != unset {
		a.store(owner, key, v)
	}
	return owner
}
