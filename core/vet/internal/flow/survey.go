package flow

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A glance is what one walk of a module shows.
type glance struct {
	nodes     int
	codeNames []string
	imports   []*module
	hasTools  bool
	panicked  any
}

// survey reads each module for signs of tools, and returns the number of nodes.
// A module is the server's own if it has such signs, or imports one that does.
func (a *analysis) survey() (nodes int) {
	glances := make([]glance, len(a.all))
	parallel.Each(len(a.all), func(_ *struct{}, i int) {
		defer func() { glances[i].panicked = recover() }() // for the caller, which can outlive it
		glances[i] = a.glanceAt(a.all[i])
	})
	importers := map[*module][]*module{}
	var own []*module
	for i, g := range glances {
		if g.panicked != nil {
			panic(g.panicked)
		}
		m := a.all[i]
		nodes += g.nodes
		for _, name := range g.codeNames {
			a.codeNames[name] = true
		}
		for _, imported := range g.imports {
			importers[imported] = append(importers[imported], m)
		}
		if g.hasTools {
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

// glanceAt changes nothing, so it may run on all cores.
func (a *analysis) glanceAt(m *module) (g glance) {
	noteImport := func(name string) {
		if imported := a.findModule(name, m); imported != nil {
			g.imports = append(g.imports, imported)
		}
	}
	m.file.Body.Walk(func(n *tree.Node) bool {
		g.nodes++
		switch n.Kind {
		case tree.Func, tree.Class:
			g.codeNames = append(g.codeNames, n.Text)
		case tree.Import:
			noteImport(n.Text)
		case tree.Member:
			if from := n.Kid(0); from.Is(tree.Import) && m.file.Language == tree.Python { // it may be a submodule
				noteImport(strings.TrimSuffix(from.Text, ".") + "." + n.Text)
			}
		}
		g.hasTools = g.hasTools || isSignOfTools(n)
		return true
	})
	return g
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
