package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A File is a tree, and what one walk of it shows.
type File struct {
	*tree.File
	nodes     int
	codeNames []string
	imports   []string
	hasTools  bool
}

// Survey readies a tree for [Analyse]. It is safe for concurrent use, and costs
// least while the tree is fresh in the processor's cache.
func Survey(file *tree.File) *File {
	f := &File{File: file}
	file.Body.Walk(func(n *tree.Node) bool {
		f.nodes++
		switch n.Kind {
		case tree.Func, tree.Class:
			f.codeNames = append(f.codeNames, n.Text)
		case tree.Import:
			f.imports = append(f.imports, n.Text)
		case tree.Member:
			if from := n.Kid(0); from.Is(tree.Import) && file.Language == tree.Python { // it may be a submodule
				f.imports = append(f.imports, strings.TrimSuffix(from.Text, ".")+"."+n.Text)
			}
		}
		f.hasTools = f.hasTools || isSignOfTools(n)
		return true
	})
	f.imports = slices.Compact(f.imports)
	return f
}

// findOwn marks the server's own modules: those that have signs of tools, or import
// one that does. It is given their files in order, and returns the number of nodes.
func (a *analysis) findOwn(files []*File) (nodes int) {
	importers := map[*module][]*module{}
	var own []*module
	for i, m := range a.all {
		f := files[i]
		nodes += f.nodes
		for _, name := range f.codeNames {
			a.codeNames[name] = true
		}
		for _, name := range f.imports {
			if imported := a.findModule(name, m); imported != nil {
				importers[imported] = append(importers[imported], m)
			}
		}
		if f.hasTools {
			m.own, own = true, append(own, m)
		}
	}
	for i := 0; i < len(own); i++ {
		for _, m := range importers[own[i]] {
			if !m.own {
				m.own, own = true, append(own, m)
			}
		}
	}
	return nodes
}

func isSignOfTools(n *tree.Node) bool {
	switch n.Kind {
	case tree.Import:
		return strings.Contains(n.Text, "mcp") || strings.Contains(n.Text, "modelcontextprotocol")
	case tree.String:
		return n.Text == "tools/call" || n.Text == "inputSchema" || n.Text == "input_schema"
	case tree.Class:
		return isToolClass(n.Text)
	case tree.Call:
		name := n.Kid(0).LastName()
		return isRegistrarName(name) && (among(name, registrars) || mentions(name, "register add define request"))
	case tree.Func:
		for _, decorator := range n.Kid(2).From(0) {
			if isRegistrarName(decorator.LastName()) {
				return true
			}
		}
	}
	return false
}

func isRegistrarName(name string) bool {
	switch name = strings.TrimSuffix(name, "s"); {
	case strings.HasSuffix(name, "tool"), strings.HasSuffix(name, "Tool"), name == "setRequestHandler":
		return true
	case strings.Contains(name, "esource") || strings.Contains(name, "rompt") || strings.Contains(name, "Tool"):
		return name != "prompt" && among(name, registrars)
	}
	return false
}
