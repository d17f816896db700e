package flow

import (
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// member returns v.name.
func (a *analysis) member(v value, name string) value {
	result := nothing
	if name == "length" && v.has(listRef) && len(v.atoms) == 0 {
		return lengthOf(v)
	}
	if len(v.refs) == 1 {
		result = a.memberOf(v.refs[0], name)
	} else if len(v.refs) > 1 {
		found := make([]value, len(v.refs))
		for i, r := range v.refs {
			found[i] = a.memberOf(r, name)
		}
		a.budget -= len(found)
		result = joinAll(found)
	}
	if len(v.atoms) > 0 {
		result = join(result, clientMember(v, name))
	}
	if v.form != object && (result.form == constant || result.form == null) {
		result = join(result, value{})
	}
	result = result.known()
	result.unread = max(result.unread, v.unread)
	return result
}

// clientMember returns the client's share in v.name.
func clientMember(v value, name string) value {
	all := ^marks(0)
	for _, t := range v.atoms {
		all &= t.marks
	}
	switch isURL := all&parsedURL != 0; {
	case name == "length":
		return v.cut(name).without(anyRisk)
	case isURL && among(name, "host hostname netloc origin"):
		return v.part(hostCut)
	case isURL && name == "href":
		return v.bare()
	case isURL && among(name, "pathname search hash"):
		return v.cut(name).without(host | option)
	case isURL:
		return v.cut(name)
	case all&pathObject == 0:
		return v.part(name)
	case name == "parent" || name == "parents":
		return v.part(folderCut).marked(all)
	case among(name, "name stem suffix"):
		return v.cut(name).without(escape).unmarked()
	}
	return v.cut(name).unmarked()
}

func (a *analysis) memberOf(r *ref, name string) value {
	switch r.kind {
	case externalRef:
		return a.externalMember(r, name)
	case instanceRef:
		return a.instanceMember(r, name)
	case classRef:
		return a.classMember(r.class.lineage, name, r.value())
	case superRef:
		return a.superMember(r, name)
	case schemaRef:
		return a.schemaMember(r, name)
	case boundRef:
		return a.memberOf(r.target, name)
	case functionRef:
		if s := r.fields.get(name); s.isSet() {
			return s.value
		}
		return a.functionMember(r, name)
	case recordRef:
		return a.recordMember(r, name)
	}
	return value{}
}

func (a *analysis) recordMember(r *ref, name string) value {
	if s := r.fields.get(name); s.isSet() {
		v := a.read(s)
		if f := v.only(functionRef); f != nil && (r.module == nil || f.getter) && !f.python() {
			return a.bind(f, r.value())
		}
		return v
	}
	if r.module != nil {
		return a.moduleMember(r, name)
	}
	if v := join(r.unkeyed.get(), r.spread.get().partIfSet(name)); v.form != unset {
		return join(v, value{})
	}
	return none.leaving(r.returned)
}

func (v value) partIfSet(name string) value {
	if v.form == unset {
		return v
	}
	return v.part(name)
}

func (a *analysis) evalIndex(n *tree.Node) value {
	v := a.eval(n.Kid(0))
	if r := v.only(externalRef); r != nil && a.python() && r.rule.generic {
		return a.typeArguments(r, n.Kid(1))
	}
	key := a.eval(n.Kid(1))
	switch {
	case n.Kid(1).Is(tree.Other) && a.python():
		return a.sliceFrom(v, 0)
	case v.has(classRef) && a.python(): // Base[T]
		return v
	}
	result := a.index(v, key)
	if len(key.atoms) > 0 && v.has(recordRef) && a.contents(v).risk() == 0 {
		// A key that finds something in the server's own table is one of its keys.
		result.test = &test{yes: key.proves(anyRisk)}
		if a.python() {
			a.learn(result.test.yes)
		}
	}
	return result
}

// index returns v[key].
func (a *analysis) index(v, key value) value {
	if key.form == exact {
		return a.member(v, key.text)
	}
	at, err := strconv.Atoi(key.text)
	numbered := key.form == constant && err == nil
	var found []value
	for _, r := range v.refs {
		switch {
		case r.kind == listRef && numbered && at >= 0 && at < len(r.items):
			found = append(found, r.items[at])
		case r.kind == listRef:
			found = append(found, r.items...)
		case numbered && r.fields.get(key.text).isSet():
			found = append(found, a.memberOf(r, key.text))
		case r.kind == externalRef && r.family == httpClient: // a method by its name
			found = append(found, a.externalMember(r, "get"))
		case r.kind <= classRef:
			found = append(found, a.membersLike(r, key)...)
		}
	}
	a.budget -= len(found)
	if len(v.atoms) > 0 && numbered {
		found = append(found, v.part(key.text))
	} else if len(v.atoms) > 0 {
		found = append(found, v.cut("item"))
	}
	result := joinAll(found)
	if !numbered {
		result = join(result, value{})
	}
	return result.known()
}

// membersLike returns the members that a key which is not fully known may name.
func (a *analysis) membersLike(r *ref, key value) (found []value) {
	start, end := "", ""
	if i := strings.IndexAny(key.text, gaps); key.form == partial && i >= 0 {
		start, end = key.text[:i], key.text[strings.LastIndexAny(key.text, gaps)+1:]
	}
	if r.kind != recordRef && start+end == "" && len(key.atoms) == 0 && a.run != nil {
		return nil // the server's own key, such as a symbol, does not choose among all methods
	}
	for _, name := range a.memberNames(r, start == "") {
		if strings.HasPrefix(name, start) && strings.HasSuffix(name, end) {
			found = append(found, a.memberOf(r, name))
		}
	}
	if r.unkeyed.isSet() {
		found = append(found, r.unkeyed.get())
	}
	if r.spread.isSet() {
		found = append(found, r.spread.get().cut("item"))
	}
	return found
}

// memberNames lists r's members. Of methods, offered keeps those that reflection
// would take for tools: the ones that a decorator has marked, or else the public ones.
func (a *analysis) memberNames(r *ref, offered bool) (names []string) {
	if r.kind == recordRef || r.kind == instanceRef && !offered {
		for name := range r.fields.all {
			if !strings.HasPrefix(name, cutMark) && (r.module == nil || !strings.HasPrefix(name, "_")) {
				names = append(names, name)
			}
		}
	}
	if r.kind == recordRef {
		return names
	}
	var marked []string
	for _, c := range r.class.lineage {
		for name, s := range c.ref.fields.all {
			f := s.value.only(functionRef)
			if f != nil && f.fields.len() > 0 {
				marked = append(marked, name)
			}
			if !offered || !strings.HasPrefix(name, "_") && name != "constructor" && (f == nil || !f.getter) {
				names = append(names, name)
			}
		}
	}
	if offered && len(marked) > 0 {
		return marked
	}
	return names
}

func (a *analysis) keysOf(r *ref) (keys []value) {
	for _, name := range a.memberNames(r, false) {
		keys = append(keys, literal(name))
	}
	if r.unkeyed.isSet() || r.spread.isSet() {
		keys = append(keys, a.otherKeys(r))
	}
	return keys
}

// otherKeys returns the keys of r that are not known.
func (a *analysis) otherKeys(r *ref) value {
	v := r.spread.get().cut("key")
	if s := r.fields.get(keysField); s.isSet() {
		v = join(v, s.value)
	}
	return v
}

func (a *analysis) entriesOf(r *ref) (entries []value) {
	for _, name := range a.memberNames(r, false) {
		entries = append(entries, a.newList(literal(name), a.memberOf(r, name)))
	}
	if other := join(r.unkeyed.get(), r.spread.get().partIfSet(cutMark+"item")); other.form != unset {
		if len(other.atoms) > 0 || len(other.refs) < 2 {
			return append(entries, a.newList(a.otherKeys(r), other))
		}
		for _, one := range other.refs {
			entries = append(entries, a.newList(a.otherKeys(r), one.value()))
		}
	}
	return entries
}

// mapField marks a record that is a JavaScript Map.
const mapField = cutMark + "map"

func (r *ref) isMap() bool { return r.fields.get(mapField) != nil }

// sliceFrom returns v without its first items or characters.
func (a *analysis) sliceFrom(v value, start int) value {
	if list := v.only(listRef); list != nil && len(v.atoms) == 0 {
		return a.newList(append([]value(nil), list.items[max(min(start, len(list.items)-1), 0):]...)...)
	}
	return join(v.cut("slice"), value{refs: v.refs})
}

func lengthOf(list value) value {
	t := list.truth()
	return value{form: count, test: &test{yes: t.yes, no: t.no}}
}
