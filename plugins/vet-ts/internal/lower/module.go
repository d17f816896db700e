package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

func (l *lowerer) imports(n syntax.Node) (statements []*tree.Node) {
	if clause := n.Child("import_require_clause"); clause.Exists() {
		return append(statements, l.declare(n, l.name(clause.First()), l.module(clause, clause.Field("source"))))
	}
	source := n.Field("source")
	bind := func(name syntax.Node, value *tree.Node) {
		statements = append(statements, l.declare(name, l.name(name), value))
	}
	for part := range n.Child("import_clause").Parts() {
		switch part.Type() {
		case "identifier":
			bind(part, l.named(tree.Member, "default", part, l.module(part, source)))
		case "namespace_import":
			bind(part.First(), l.module(part, source))
		case "named_imports":
			for item := range part.Parts() {
				name := item.Field("name")
				bind(cmp.Or(item.Field("alias"), name), l.named(tree.Member, spelling(name), item, l.module(item, source)))
			}
		}
	}
	if len(statements) == 0 {
		return append(statements, l.module(n, source))
	}
	return statements
}

func (l *lowerer) module(at, source syntax.Node) *tree.Node {
	return l.named(tree.Import, spelling(source), at)
}

func (l *lowerer) exports(n syntax.Node) (statements []*tree.Node) {
	source := n.Field("source")
	switch {
	case n.Field("declaration").Exists():
		return l.exportDeclaration(n)
	case n.Field("value").Exists():
		return l.export(nil, "default", n, l.decorate(l.field(n, "value"), n, l.decorators(nil, n)))
	case n.Has("="):
		target := l.named(tree.Member, "exports", n, l.named(tree.Name, "module", n))
		return append(statements, l.node(tree.Assign, n, target, l.value(n, n.First())))
	case n.Child("namespace_export").Exists():
		return l.export(nil, spelling(n.Child("namespace_export").Last()), n, l.module(n, source))
	case n.Has("*"):
		return append(statements, l.node(tree.ImportAll, n, l.module(n, source)))
	}
	for item := range n.Child("export_clause").Parts() {
		name := item.Field("name")
		value := l.name(name)
		if source.Exists() {
			value = l.named(tree.Member, spelling(name), item, l.module(item, source))
		}
		statements = l.export(statements, spelling(cmp.Or(item.Field("alias"), name)), item, value)
	}
	return statements
}

func (l *lowerer) exportDeclaration(n syntax.Node) []*tree.Node {
	declared := l.optional(n.Field("declaration"))
	statements := add(nil, l.decorate(declared, n, l.decorators(nil, n)))
	if typ := n.Field("declaration").Type(); declared != nil && (typ == "internal_module" || typ == "module") {
		declared = declared.Kid(len(declared.Kids) - 1) // which binds the namespace's name
	}
	for _, name := range boundNames(nil, declared) {
		as := name
		if n.Has("default") {
			as = "default"
		}
		statements = l.export(statements, as, n, l.named(tree.Name, name, n))
	}
	return statements
}

// export appends an Export, unless it is a namespace's.
func (l *lowerer) export(statements []*tree.Node, name string, at syntax.Node, value *tree.Node) []*tree.Node {
	if l.namespace == nil {
		return append(statements, l.named(tree.Export, name, at, value))
	}
	l.namespace.Kids = append(l.namespace.Kids, l.node(tree.Pair, at, l.named(tree.String, name, at), value))
	return statements
}

// boundNames appends the names that a declaration or a target binds.
func boundNames(names []string, n *tree.Node) []string {
	switch {
	case n.Is(tree.Name), n.Is(tree.Func), n.Is(tree.Class):
		return append(names, n.Text)
	case n.Is(tree.Assign), n.Is(tree.Default), n.Is(tree.Spread):
		return boundNames(names, n.Kid(0))
	case n.Is(tree.Pair):
		return boundNames(names, n.Kid(1))
	case n.Is(tree.Block), n.Is(tree.List), n.Is(tree.Object):
		for _, kid := range n.Kids {
			names = boundNames(names, kid)
		}
	}
	return names
}

// namespaceBlock ends the statements of a namespace N with "var N = N || {exports}",
// since it may add to an earlier N.
func (l *lowerer) namespaceBlock(n syntax.Node) *tree.Node {
	outer, members := l.namespace, l.node(tree.Object, n)
	l.namespace = members
	block := flagged(tree.Inline, l.body(n, "body"))
	l.namespace = outer
	path := strings.SplitN(spelling(n.Field("name")), ".", tree.MaxDepth)
	for _, name := range slices.Backward(path[1:]) {
		members = l.node(tree.Object, n, l.node(tree.Pair, n, l.named(tree.String, name, n), members))
	}
	value := l.named(tree.Binary, "||", n, l.named(tree.Name, path[0], n), members)
	block.Kids = append(block.Kids, flagged(tree.Hoisted, l.declare(n, l.named(tree.Name, path[0], n), value)))
	return block
}

// enumMember gives 0 for whatever number a member without a value has.
func (l *lowerer) enumMember(n syntax.Node) *tree.Node {
	if n.Type() == "enum_assignment" {
		return l.node(tree.Pair, n, l.field(n, "name"), l.field(n, "value"))
	}
	return l.node(tree.Pair, n, l.value(n, n), l.named(tree.Number, "0", n))
}
