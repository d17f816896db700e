package flow

import (
	"cmp"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A run is one handler being followed.
type run struct {
	handler *Handler
	start   int
	root    *origin
	entry   *step
	raw     *ref // the function whose parsed input is the client's, if any
	// dispatches is true if the handler serves every tool.
	dispatches bool
	// leaked is when the client's data last went into something older than the run.
	leaked int
	grown  []grown
}

// grown is a list from before the run, with the items that it had.
type grown struct {
	list  *ref
	items []value
}

// Parameters that a framework fills in, by name and by type.
const (
	trustedNames = "self cls ctx context extra _extra server client config deps dependencies services logger env app db res response meta _meta"
	trustedTypes = "Context RequestContext ServerSession"
)

func (a *analysis) runHandlers() {
	for _, fn := range a.functions {
		fn.summaries, fn.runs, fn.cost = nil, 0, 0
	}
	if len(a.registered) == 0 {
		a.registered = a.dispatchers
	}
	listed := map[Handler]*Handler{}
	for i := 0; i < len(a.registered); i++ {
		a.runHandler(a.registered[i], listed)
	}
	var unreached []handler
	for _, h := range a.suspects {
		if !h.fn.closure().original().history.reached && !h.fn.closure().history.reached {
			unreached = append(unreached, h)
		}
	}
	for _, h := range unreached {
		a.runHandler(h, listed)
	}
}

func (a *analysis) runHandler(h handler, listed map[Handler]*Handler) {
	signature := h.fn.closure().original()
	public := Handler{cmp.Or(h.name, "handler"), h.module.file, int(h.line), signature.node}
	if listed[public] == nil {
		listed[public], a.result.Handlers = &public, append(a.result.Handlers, public)
	}
	a.startIn(signature.scope)
	fn := a.asMethod(h.fn)
	if bound := fn.only(boundRef); bound != nil && h.schema == nil && !signature.python() && h.sources == 0 {
		a.toolParts(bound.self, &h)
	}
	r := &run{handler: listed[public], start: a.tick(), root: &origin{}, dispatches: h.dispatches}
	r.entry = &step{module: signature.scope.module, line: signature.node.Line, at: r.start}
	if h.raw {
		r.raw = h.fn.closure()
	}
	a.run = r
	a.explore(nil, func() {
		c := &call{node: signature.node}
		if signature.python() {
			a.pythonArguments(c, fn.refs[0], signature)
		} else {
			a.javaScriptArguments(c, h, signature)
		}
		a.apply(fn, c)
	})
	for _, g := range slices.Backward(r.grown) {
		g.list.items = slices.Clip(g.items)
	}
	a.run = nil
}

// source returns an argument from the client.
func (r *run) source(name string) value {
	return value{atoms: []atom{{origin: r.root.part(name), risk: anyRisk, sure: anyRisk, trail: r.entry}}}
}

func (a *analysis) javaScriptArguments(c *call, h handler, signature *ref) {
	params, all := signature.node.Kid(0).From(0), h.sources == 0
	if all {
		h.sources = max(len(params), 1)
	}
	if h.fn.kind == boundRef && h.fn.first != nil {
		params = params[min(len(h.fn.first.args), len(params)):]
	}
	for i := range h.sources {
		name := "arguments"
		if i < len(params) && !params[i].Has(tree.Rest) {
			name = cmp.Or(params[i].Kid(0).LastName(), name)
		}
		v := a.run.source(name)
		if all && len(params) > 1 && (among(name, trustedNames) || mentions(name, "client service manager context")) {
			v = value{}
		}
		a.validate(v, h.schema)
		c.args = append(c.args, v.given(a.facts))
	}
}

// pythonArguments makes arguments by the annotations, which SDKs enforce.
func (a *analysis) pythonArguments(c *call, fn, signature *ref) {
	params := signature.node.Kid(0).From(0)
	for r := fn; r.kind == boundRef; r = r.target {
		if r.self.form != unset {
			params = params[min(1, len(params)):]
		}
		if r.first != nil {
			params = slices.DeleteFunc(slices.Clone(params[min(len(r.first.args), len(params)):]), func(p *tree.Node) bool {
				return r.first.arg(-1, p.Kid(0).LastName()).form != unset
			})
		}
	}
	byName := slices.ContainsFunc(fn.closure().node.Kid(0).From(0), func(p *tree.Node) bool { return p.Has(tree.Rest) && p.Has(tree.Keys) })
	for _, p := range params {
		name := p.Kid(0).LastName()
		switch v := a.pythonArgument(p); {
		case p.Has(tree.Rest) && p.Has(tree.Keys):
			c.spreads, c.more = true, v
		case p.Has(tree.Rest):
			c.spreads, c.rest = true, v
		case byName || p.Has(tree.Keys):
			c.keywords = append(c.keywords, keyword{name, v})
		default:
			c.args = append(c.args, v)
		}
	}
}

func (a *analysis) pythonArgument(p *tree.Node) value {
	name, annotation := p.Kid(0).LastName(), p.Kid(1)
	trusted := among(name, "self cls ctx") || name == "context" && annotation == nil ||
		p.Kid(2).Is(tree.Call) && among(p.Kid(2).Kid(0).LastName(), "Depends CurrentContext")
	annotation.Walk(func(n *tree.Node) bool {
		trusted = trusted || among(n.LastName(), trustedTypes)
		return true
	})
	if trusted {
		return value{}
	}
	v, types := a.run.source(name), a.eval(annotation)
	if model := types.only(classRef); model != nil && model.class.extends("BaseModel") {
		r := a.newInstance(model.class)
		r.made(&r.spread).value = v
		v.refs = r.value().refs
	}
	if slices.ContainsFunc(types.refs, func(r *ref) bool { return r.kind == externalRef && among(r.last, "Path PurePath FilePath") }) {
		v = v.marked(pathObject)
	}
	a.validate(v, a.fieldSchema(annotation, p.Kid(2)))
	return v.given(a.facts)
}
