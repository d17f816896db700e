package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// noteCall looks at a call that does not go straight to an SDK.
func (a *analysis) noteCall(f value, c *call) {
	if a.run != nil || f.has(externalRef) || f.has(nativeRef) || len(f.refs) == 0 {
		return
	}
	switch {
	case c.name == "setRequestHandler": // of an SDK that is part of the tree
		a.register(c.name, c)
	case c.decorates:
	case among(c.name, registrars) || mentions(c.name, "tool") && mentions(c.name, "register add define"):
		h := handler{line: c.node.Line}
		a.enlist(&a.suspects, 's', a.registration(c, &h), h)
	}
}

// noteDecorator takes a function under a decorator such as @register_tool for a suspect.
func (a *analysis) noteDecorator(n *tree.Node, fn value) {
	if n.Is(tree.Call) {
		n = n.Kid(0)
	}
	if mentions(n.LastName(), "tool") && !mentions(n.LastName(), "list") {
		a.enlist(&a.suspects, 's', fn, handler{line: n.Line})
	}
}

// describesTool reports whether r has a name or a description, and a schema.
func (r *ref) describesTool() bool {
	return (r.fields.get("description") != nil || r.fields.get("name") != nil) &&
		slices.ContainsFunc(r.fields.entries, func(e entry) bool { return mentions(e.name, "schema parameters") })
}

// noteRecord takes an object with a name, a schema and a function for a suspect.
func (a *analysis) noteRecord(r *ref, n *tree.Node) {
	if a.run == nil && r.describesTool() {
		h := handler{line: n.Line}
		a.enlist(&a.suspects, 's', a.toolParts(r.value(), &h), h)
	}
}

func isToolClass(name string) bool {
	return strings.HasSuffix(name, "Tool") || strings.HasSuffix(name, "ToolHandler") || strings.HasSuffix(name, "ToolBase")
}

// noteClass takes the main method of a class such as SearchTool for a suspect.
func (a *analysis) noteClass(c *class) {
	if !slices.ContainsFunc(c.lineage[1:], func(k *class) bool { return isToolClass(k.node.Text) }) && !isToolClass(c.node.Text) &&
		!slices.ContainsFunc(c.outside, func(base *ref) bool { return isToolClass(base.last) }) {
		return
	}
	for name := range strings.SplitSeq(runMethods, " ") {
		if s := c.ref.fields.get(name); s.isSet() {
			a.enlist(&a.suspects, 's', s.value, handler{name: c.node.Text, line: c.node.Line})
			return
		}
	}
}

// noteComparison takes code that looks for "tools/call" for a dispatcher.
func (a *analysis) noteComparison(v value) {
	if !v.is("tools/call") || a.run != nil {
		return
	}
	fn := a.frame.fn
	if fn == nil { // a loop at the top level
		fn = a.newRef(functionRef)
		body := a.scope.module.file.Body
		fn.function = &function{node: &tree.Node{Kind: tree.Func, Line: 1, Kids: []*tree.Node{nil, body}}, history: new(history), scope: a.scope.keep()}
	}
	h := handler{name: "tools/call", line: fn.node.Line, raw: true, dispatches: true}
	a.enlist(&a.dispatchers, 'd', fn.value(), h)
}
