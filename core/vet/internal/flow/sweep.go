package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// sweep runs the functions that nothing has called, and that may set the server up.
func (a *analysis) sweep() {
	for i := 0; i < len(a.functions) && a.budget > 0; i++ {
		fn := a.functions[i]
		if fn.history.ran || fn.history.isHandler {
			continue
		}
		if a.startIn(fn.scope); a.maySetUp(fn) {
			a.perhaps(func() { a.apply(a.asMethod(fn), &call{node: fn.node}) })
		}
	}
}

// setUpWords are in the names of functions that fill in an object after it is made.
const setUpWords = "init setup set_up connect start open load create configure register lifespan enter"

// maySetUp reports whether fn can register a handler, or store or hand over what
// one will use, or has a call that deserves a note. Others only compute.
func (a *analysis) maySetUp(fn *ref) (found bool) {
	if !fn.scope.module.own && !mentions(fn.node.Text, setUpWords) {
		return false
	}
	if among(fn.node.Text, "main serve run_server") {
		return fn.scope.module.own
	}
	fn.node.Kid(1).Walk(func(n *tree.Node) bool {
		found = found || a.setsUp(n)
		return !found
	})
	return found
}

func (a *analysis) setsUp(n *tree.Node) bool {
	switch n.Kind {
	case tree.Func, tree.Class, tree.Outer, tree.Import:
		return true
	case tree.Assign:
		setsOuter := !n.Has(tree.Declared) && !a.python() && a.scope.find(n.Kid(0).LastName()) != nil
		return setsOuter || n.Kid(0).Is(tree.Member) || a.namesCode(n.Kid(1))
	case tree.Call:
		return isNotableCall(n.Kid(0)) || slices.ContainsFunc(n.From(1), a.namesCode)
	case tree.List, tree.Pair, tree.Each:
		return slices.ContainsFunc(n.Kids, a.namesCode)
	case tree.Keyword:
		return n.Text == "shell" || n.Text == "description"
	case tree.String:
		return isSignOfTools(n) || n.Text == "description"
	}
	return false
}

func isNotableCall(callee *tree.Node) bool {
	switch name := callee.LastName(); name {
	case "eval", "exec", "execSync", "Function":
		return callee.Is(tree.Name)
	case "system", "popen", "getattr":
		return true
	case "loads":
		return callee.Kid(0).LastName() != "json"
	default:
		return isRegistrarName(name) || name != "" && name[0] < 'a' && mentions(name, "server tool registry mcp handler app")
	}
}

// namesCode reports whether n may be a function or class, or a table of them.
func (a *analysis) namesCode(n *tree.Node) bool {
	if n.Is(tree.Keyword) || n.Is(tree.Spread) {
		n = n.Kid(0)
	}
	if n.Is(tree.Name) {
		s := a.scope.find(n.Text)
		return s != nil && a.leadsToCode(a.read(s), 2)
	}
	return n.Is(tree.Member) && a.codeNames[n.Text]
}
