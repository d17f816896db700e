package flow

import (
	"slices"
	"strings"
)

// builtInMethod calls a method of a list, record, string or other value that the
// language provides.
func (a *analysis) builtInMethod(receiver value, c *call) value {
	first := c.arg(0, "").known()
	switch name := c.name; {
	case among(name, "then catch finally") && !receiver.has(schemaRef):
		return a.continuation(receiver, c)
	case receiver.has(schemaRef):
		return a.schemaMethod(a.schemaOf(receiver, 0), c)
	case among(name, "bind call apply") && len(receiver.refs) > 0 && receiver.refs[0].kind > instanceRef:
		return a.functionMethod(receiver, c)
	case receiver.isPattern():
		return a.patternMethod(receiver, c)
	case among(name, "includes has hasOwnProperty __contains__"):
		return tested(a.contains(receiver, first))
	case name == "indexOf" || name == "find" && a.python() && len(receiver.atoms) > 0:
		t := a.contains(receiver, first)
		t.atStart = startsWith(receiver, first).yes
		return value{form: position, test: &t}
	}
	if v, ok := a.recordMethod(receiver, c); ok {
		return v
	}
	if v, ok := a.listMethod(receiver, c); ok {
		return v
	}
	if v, ok := a.pathMethod(receiver, c); ok {
		return v
	}
	if v, ok := a.textMethod(receiver, c); ok {
		return v
	}
	if len(receiver.atoms) == 0 {
		return a.unknownMethod(value{}, c)
	}
	if isQuestion(c.name) {
		return value{}
	}
	return join(receiver.cut(c.name), a.callBack(c))
}

// continuation is a promise's method. A promise stands for its value.
func (a *analysis) continuation(promise value, c *call) (v value) {
	if c.name == "then" {
		return a.apply(c.arg(0, "").known(), c.with(promise))
	}
	a.perhaps(func() { v = a.apply(c.arg(0, "").known(), c.with(value{})) })
	return join(promise, v.bare())
}

func (a *analysis) patternMethod(compiled value, c *call) value {
	if c.name == "sub" {
		return a.replace(c.arg(1, "string").known(), compiled, c.arg(0, "repl").known(), true)
	}
	return a.match(c.name, a.patternOf(compiled), c.arg(0, "string").known())
}

func (a *analysis) textMethod(v value, c *call) (value, bool) {
	first := c.arg(0, "").known()
	switch name := c.name; {
	case among(name, "trim trimStart trimEnd lower upper casefold toLowerCase toUpperCase toString valueOf normalize encode decode geturl") ||
		among(name, "strip lstrip rstrip") && first.form != exact:
		return value{atoms: a.contents(v).atoms, form: v.form, text: v.text}, true
	case among(name, "strip lstrip rstrip removeprefix removesuffix"):
		return trimmed(v, name, first.text), true
	case among(name, "startswith startsWith"):
		return tested(a.anyOf(v, first, startsWith)), true
	case among(name, "endswith endsWith"):
		return tested(a.anyOf(v, first, endsWith)), true
	case among(name, "isdigit isdecimal isnumeric isalnum isalpha isidentifier"):
		return tested(isWord(v)), true
	case among(name, "replace replaceAll") && len(c.args) > 1:
		with := c.args[1]
		if slices.ContainsFunc(with.refs, (*ref).callable) {
			with = a.apply(with, c.with(v.cut("match"))).bare()
		}
		return a.replace(v, first, with, name == "replaceAll" || a.python()), true
	case among(name, "match search") && first.isPattern():
		return a.match(name, a.patternOf(first), v), true
	case among(name, "split rsplit splitlines"):
		return a.split(v), true
	case name == "join" && a.python():
		return a.joinList(first, v), true
	case among(name, "format format_map substitute safe_substitute") && a.python():
		return a.formatBraces(v, c), true
	case name == "concat":
		return joinText(append([]value{v}, a.texts(c)...), literal("")), true
	case among(name, "toFixed toISOString isoformat strftime hexdigest digest hex count index lastIndexOf charCodeAt localeCompare getTime"):
		return value{}, true
	}
	return v, false
}

func trimmed(v value, how, chars string) value {
	result := v.cut(how)
	if v.isText() {
		result.form, result.text = partial, v.text
	}
	if how == "rstrip" || how == "strip" || how == "removesuffix" {
		result.text = strings.TrimRight(result.text, chars)
	}
	if how == "lstrip" || how == "strip" {
		for char, gone := range map[string]risk{"/": absolute, "-": option} {
			if strings.Contains(chars, char) {
				result = result.without(gone)
			}
		}
	}
	return result
}

// split cuts a text into words. The client's share can then start any of them.
func (a *analysis) split(v value) value {
	rest := v.cut("split").unmarked().changed(func(t *atom) {
		if t.risk&shell != 0 {
			t.risk, t.sure = t.risk|option, t.sure|option
		}
	})
	known, _, _ := strings.Cut(v.text, clientGap)
	if head := words(known); len(head) > 0 && strings.Contains(known, " ") {
		items := make([]value, 0, len(head)+1)
		for _, word := range head {
			items = append(items, value{form: v.form, text: word})
		}
		items[0] = literal(head[0])
		return a.newList(append(items, rest)...)
	}
	return rest
}

func (a *analysis) joinList(list, separator value) value {
	items := a.elementsOf(list, false)
	for i, item := range items {
		items[i] = a.contents(item).given(a.facts)
	}
	if len(items) > 64 {
		items = []value{items[0], joinAll(items[1:])}
	}
	v := joinText(items, separator)
	if v.form == exact && list.form != object {
		v.form = partial
	}
	return v
}

func (a *analysis) formatBraces(format value, c *call) value {
	if !strings.Contains(format.text, "{") || c.name != "format" {
		return concat(format, a.share(c))
	}
	return fill(format, nextBraces, func(hole string, index int) value {
		name := strings.FieldsFunc(hole+"x", func(r rune) bool { return strings.ContainsRune("{}!:.[", r) })[0]
		switch {
		case hole[1] >= '0' && hole[1] <= '9':
			index = int(hole[1] - '0')
		case strings.IndexByte("}!:", hole[1]) < 0:
			return a.contents(join(c.arg(-1, name), c.more.part(name)))
		}
		return a.contents(c.arg(index, "").known())
	})
}

func (a *analysis) formatPercent(format, values value) value {
	if !format.isText() {
		return concat(format, a.contents(values))
	}
	list := values.only(listRef)
	return fill(format, nextPercent, func(hole string, index int) value {
		v := values
		if name, _, named := strings.Cut(hole[1:], ")"); named && name != "" {
			v = a.member(values, name[1:])
		} else if list != nil && index < len(list.items) {
			v = list.items[index]
		}
		if strings.IndexByte("dif", hole[len(hole)-1]) >= 0 {
			return value{}
		}
		return a.contents(v)
	})
}

// pathMethod is a method of a pathlib.Path.
func (a *analysis) pathMethod(v value, c *call) (value, bool) {
	first := c.arg(0, "").known()
	var inside facts
	if first.risk() == 0 {
		inside = v.provesOfWhole(escape, resolved)
	}
	switch name := c.name; {
	case name == "joinpath" || name == "with_name":
		return pythonPath(a, c.with(append([]value{v}, c.withRest(c.args)...)...)), true
	case len(v.atoms) == 0 || !a.python():
	case name == "resolve":
		return resolvePath(v).without(option).marked(pathObject), true
	case among(name, "absolute expanduser as_posix with_suffix __fspath__"):
		return v, true
	case name == "is_relative_to":
		return tested(test{yes: inside}), true
	case name == "relative_to": // raises otherwise
		a.learn(inside)
		return v.given(a.facts), true
	case name == "is_absolute":
		return tested(test{no: v.proves(absolute)}), true
	case among(name, "exists stat samefile"):
		return value{}, true
	case among(name, pathMethods):
		a.reportPath("Path."+name, c, v)
		if among(name, "glob rglob iterdir walk") {
			return v.cut(name).without(anyRisk), true
		}
		return value{}, true
	}
	return v, false
}
