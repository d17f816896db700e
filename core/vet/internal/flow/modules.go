package flow

import (
	paths "path"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A module is a file, or a Python package that has none.
type module struct {
	file      *tree.File
	key       string // its path without a suffix, __init__ or index
	scope     *scope // nil until it is loaded
	namespace *ref
	exports   *slot   // JavaScript's module.exports
	stars     []value // the modules whose every name it has too
	searching bool
	own       bool // see findOwn
}

// modules finds the modules of one language by path.
type modules struct {
	byKey  map[string]*module
	byLast map[string][]*module // by the last part of the key
}

func (ms *modules) add(key string, m *module) {
	if ms.byKey == nil {
		ms.byKey, ms.byLast = map[string]*module{}, map[string][]*module{}
	}
	if ms.byKey[key] == nil {
		ms.byKey[key], ms.byLast[paths.Base(key)] = m, append(ms.byLast[paths.Base(key)], m)
	}
}

func (a *analysis) addModules(files []*File) {
	for _, f := range files {
		m := &module{file: f.File, key: strings.TrimSuffix(f.Path, paths.Ext(f.Path))}
		a.all = append(a.all, m)
		index := &a.modules[f.Language]
		if last := paths.Base(m.key); last == "__init__" || last == "index" && f.Language == tree.JavaScript {
			index.add(m.key, m)
			m.key = paths.Dir(m.key)
		}
		index.add(m.key, m)
	}
	for _, m := range a.all {
		for dir := paths.Dir(m.file.Path); m.file.Language == tree.Python; dir = paths.Dir(dir) {
			if index := &a.modules[tree.Python]; index.byKey[dir] == nil {
				index.add(dir, &module{file: &tree.File{Path: dir + "/"}, key: dir})
			}
			if dir == paths.Dir(dir) {
				break
			}
		}
	}
}

// nearest returns the module whose key ends so, and that shares the most of its
// path with from.
func (ms *modules) nearest(ending string, from *module, fits func(root string) bool) (best *module) {
	most := -1
	for _, m := range ms.byLast[paths.Base(ending)] {
		root, ok := strings.CutSuffix("/"+m.key, "/"+ending)
		if !ok || m == from && !strings.HasSuffix(from.file.Path, "__init__.py") || !fits(strings.TrimPrefix(root, "/")) {
			continue
		}
		shared := 0
		for shared < min(len(m.key), len(from.key)) && m.key[shared] == from.key[shared] {
			shared++
		}
		if shared > most {
			best, most = m, shared
		}
	}
	return best
}

func (a *analysis) findPython(name string, from *module) *module {
	index, dir := &a.modules[tree.Python], paths.Dir(from.file.Path)
	rest := strings.TrimLeft(name, ".")
	ending := strings.ReplaceAll(rest, ".", "/")
	if dots := len(name) - len(rest); dots > 0 {
		return index.byKey[paths.Join(dir, strings.Repeat("../", dots-1), ending)]
	}
	top, below, _ := strings.Cut(ending, "/")
	// A file named like a library that the rules know does not hide that library.
	if a.rules[tree.Python].libraries[top] {
		return nil
	}
	m := index.nearest(ending, from, func(root string) bool {
		return root == dir || index.byKey[paths.Join(root, "__init__")] == nil || root == ""
	})
	if m == nil && below != "" && (index.byKey["__init__"] != nil || top == "src") {
		return index.byKey[below] // the target is the package itself
	}
	return m
}

func (a *analysis) findJavaScript(name string, from *module) *module {
	index := &a.modules[tree.JavaScript]
	if among(strings.ToLower(paths.Ext(name)), ".js .jsx .ts .tsx .mjs .cjs .mts .cts") {
		name = strings.TrimSuffix(name, paths.Ext(name))
	}
	if strings.HasPrefix(name, ".") {
		return index.byKey[paths.Join(paths.Dir(from.file.Path), name)]
	}
	// Aliases such as "@/lib/run", "~/lib/run", "#lib/run" and "@app/lib", and the
	// packages of a workspace. Their settings are not read, so the ending decides.
	top, below, _ := strings.Cut(name, "/")
	if a.rules[tree.JavaScript].libraries[top] || top == "@modelcontextprotocol" || below == "" && !strings.ContainsAny(top, "@#$") {
		return nil
	}
	anywhere := func(string) bool { return true }
	for i, ending := range []string{strings.TrimLeft(name, "@#~$/"), below, below + "/src"} {
		if i > 0 && !strings.ContainsAny(top, "@#~$") && top != "src" {
			break
		}
		if m := index.nearest(strings.TrimSuffix(ending, "/index"), from, anywhere); m != nil {
			return m
		}
	}
	return nil
}

func (a *analysis) findModule(name string, from *module) *module {
	if from.file.Language == tree.Python {
		return a.findPython(name, from)
	}
	return a.findJavaScript(name, from)
}

func (a *analysis) importModule(name string) value {
	if m := a.findModule(name, a.scope.module); m != nil {
		return a.exportsOf(m)
	}
	if name == "" {
		return value{}
	}
	if name[0] == '.' {
		return a.unreadImport(name)
	}
	if !a.python() {
		return a.externalNamed(strings.TrimPrefix(name, "node:")).value()
	}
	top, rest, _ := strings.Cut(name, ".")
	v := a.externalNamed(top).value()
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
		v = a.member(v, part)
	}
	return v
}

// linkImport makes an imported name follow the one that it was imported from,
// which a cycle of imports or a later assignment may yet set.
func (a *analysis) linkImport(target, source *tree.Node) bool {
	if !target.Is(tree.Name) || !source.Is(tree.Member) || !source.Kid(0).Is(tree.Import) {
		return false
	}
	m := a.findModule(source.Kid(0).Text, a.scope.module)
	if m == nil || m == a.scope.module {
		return false
	}
	s := a.variable(target.Text, tree.Declared)
	if s.isSet() {
		return false
	}
	s.link = &link{module: m, name: source.Text}
	a.read(s) // loads it
	return true
}

func (a *analysis) exportsOf(m *module) value {
	a.load(m)
	if m.exports != nil {
		return m.exports.value
	}
	return m.namespace.value()
}

// load runs a module's top level, once. Nothing that it does is undone.
func (a *analysis) load(m *module) {
	if m.scope != nil {
		return
	}
	m.scope = &scope{born: a.tick(), module: m}
	m.namespace = a.newRef(recordRef)
	if m.namespace.module = m; m.file.Language == tree.Python {
		m.namespace.fields = &m.scope.vars
	} else {
		holder := a.newRef(recordRef)
		m.exports = holder.field("exports")
		m.exports.value = m.namespace.value()
		m.scope.declare("module").value, m.scope.declare("exports").value = holder.value(), m.exports.value
	}
	outer := a.place
	a.place = place{scope: m.scope, frame: &frame{born: m.scope.born, yields: nothing}, repeats: 1}
	a.nesting += 10
	if a.nesting < maxNesting {
		a.statements(m.file.Body.From(0))
	}
	a.nesting -= 10
	a.place = outer
}

// export shares a variable's own slot, so that importers see what it gets later.
func (a *analysis) export(n *tree.Node) {
	namespace := a.scope.module.namespace
	if namespace.fields == nil {
		namespace.fields = new(table)
	}
	if name := n.Kid(0); name.Is(tree.Name) && namespace.fields.get(n.Text) == nil {
		namespace.fields.add(n.Text, a.scope.keep().declare(name.Text))
		return
	}
	a.write(namespace.field(n.Text), a.eval(n.Kid(0)))
}

// moduleMember returns a member that a module does not define itself.
func (a *analysis) moduleMember(namespace *ref, name string) value {
	m := namespace.module
	if v := a.starred(m, name); v.form != unset {
		return v
	}
	if m.file.Language == tree.JavaScript {
		if name == "default" {
			return namespace.value()
		}
	} else if sub := a.modules[tree.Python].byKey[paths.Join(m.key, name)]; sub != nil {
		return a.exportsOf(sub)
	} else if m.mayHaveUnreadParts() {
		return a.unreadModule(paths.Join(m.key, name))
	}
	return value{}
}

// starred looks for a name in the modules that m has taken every name of.
func (a *analysis) starred(m *module, name string) value {
	if m.searching || len(m.stars) == 0 {
		return nothing
	}
	m.searching = true
	defer func() { m.searching = false }()
	for _, star := range m.stars {
		for _, r := range star.refs {
			a.budget--
			if s := r.fields.get(name); s.isSet() {
				return a.memberOf(r, name)
			}
			if r.kind == externalRef && a.rules[r.language].byName[r.name+"."+name] != nil {
				return a.externalMember(r, name)
			}
			if r.module != nil {
				if v := a.starred(r.module, name); v.form != unset {
					return v
				}
			}
		}
	}
	return nothing
}
