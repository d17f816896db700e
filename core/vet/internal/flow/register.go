package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A handler is a function that a client can call, as far as we can tell.
type handler struct {
	fn     *ref
	name   string
	module *module
	line   int32
	schema *schema // what the SDK lets through; nil if anything
	// sources is how many of a JavaScript function's parameters are the client's.
	// Zero leaves it to their names.
	sources int
	// raw is true if the function reads JSON-RPC itself, so that what it parses is
	// the client's too.
	raw bool
	// dispatches is true if it serves every tool.
	dispatches bool
}

// A registry collects what may be handlers.
type registry struct {
	registered []handler
	// dispatchers mention "tools/call". They count if nothing was registered.
	dispatchers []handler
	// suspects look like tools. Each counts unless another handler calls it.
	suspects []handler

	known     map[handlerKey]bool
	described map[Description]bool
}

type handlerKey struct {
	fn   *tree.Node
	site *module
	line int32
	name string
	sort byte
}

func newRegistry() registry {
	return registry{known: map[handlerKey]bool{}, described: map[Description]bool{}}
}

// The names under which SDKs take handlers, and tool objects have their parts.
const (
	registrars = "tool resource prompt registerTool registerToolTask registerResource registerPrompt addTool addResource " +
		"addResourceTemplate addPrompt add_tool add_resource add_resource_fn call_tool read_resource get_prompt from_function " +
		"Tool McpTool MCPTool Resource ResourceTemplate Prompt FunctionTool mcp_tool mcp_resource defineTool registerAppTool"
	requestKinds = "calltool readresource getprompt tools/call resources/read prompts/get"
	handlerKeys  = "handler execute fn func function callback cb run handle call invoke exec action implementation load"
	schemaKeys   = "inputSchema parameters schema paramsSchema argsSchema input_schema params args input zodSchema"
	runMethods   = "execute run run_tool _run _arun arun call handle invoke apply exec __call__ runTool handler"
)

// enlist adds h to a list, once for each function that fn may be.
func (a *analysis) enlist(list *[]handler, sort byte, fn value, h handler) {
	for _, r := range fn.refs {
		if !r.callable() || r.closure().kind != functionRef {
			continue
		}
		h := h
		h.fn, h.module = r, a.scope.module
		node := r.closure().original().node
		if h.name == "" {
			h.name = node.Text
		}
		key := handlerKey{node, h.module, h.line, h.name, sort}
		// One wrapper may register many tools whose names are not known.
		if !a.known[key] || a.run == nil && r.closure().scope.function != nil && len(*list) < maxItems {
			a.known[key], *list = true, append(*list, h)
		}
		if sort == 'r' {
			r.closure().history.isHandler = true
		}
		if r.closure().python() {
			a.describe(r.closure().original().scope.module, node.Kid(1).Kid(0), literal(docstring(node)))
		}
	}
}

// register handles a call of an SDK's registrar, and reports whether c is one.
func (a *analysis) register(name string, c *call) (result value, ok bool) {
	byRequest := name == "setRequestHandler" || name == "add_request_handler"
	if !byRequest && !among(name, registrars) {
		return result, false
	}
	var fn value
	h := handler{line: c.node.Line, sources: 1, dispatches: name == "call_tool" || byRequest}
	if byRequest {
		if !mentions(spelled(c.node.Kid(1))+c.arg(0, "").text, requestKinds) {
			return result, false
		}
		h.name, fn = strings.TrimSuffix(spelled(c.node.Kid(1)), "RequestSchema"), c.arg(len(c.args)-1, "")
	} else {
		if name == "prompt" && !a.python() && c.arg(0, "").form != exact {
			return result, false // a question on the terminal
		}
		fn = a.registration(c, &h)
		if mentions(name, "resource") {
			h.sources = 2
		}
	}
	if len(fn.refs) > 0 {
		a.enlist(&a.registered, 'r', fn, h)
		return fn, true
	}
	// It may be a decorator that is yet to get its function.
	return a.newNative(func(inner *call) value {
		a.enlist(&a.registered, 'r', inner.arg(0, "fn"), h)
		return inner.arg(0, "fn").known()
	}), true
}

// spelled returns the last name or the text of an expression.
func spelled(n *tree.Node) string {
	if n.Is(tree.String) {
		return n.Text
	}
	return n.LastName()
}

// registration finds the function, name and schema among a registrar's arguments.
func (a *analysis) registration(c *call, h *handler) (fn value) {
	if name := c.arg(-1, "name"); name.form == exact {
		h.name = name.text
	}
	for i, arg := range c.values(nil) {
		switch {
		case slices.ContainsFunc(arg.refs, (*ref).callable):
			if i < len(c.args) || len(fn.refs) == 0 {
				fn = arg
			}
		case arg.isText() && h.name == "" && arg.form == exact && i < len(c.args):
			h.name = arg.text
		case arg.isText() && i < len(c.args) && i > 0:
			a.describe(a.scope.module, c.node.Kid(i+1), arg)
		case !a.python() && h.schema == nil:
			h.schema = a.schemaOf(arg, 0)
			fallthrough
		default:
			if inner := a.toolParts(arg, h); len(inner.refs) > 0 && len(fn.refs) == 0 {
				fn = inner
			}
		}
	}
	return fn
}

// toolParts reads an object that describes a tool, and returns its function.
func (a *analysis) toolParts(tool value, h *handler) (fn value) {
	if !tool.has(recordRef) && !tool.has(instanceRef) {
		return fn
	}
	if name := a.ownMember(tool, "name"); name.form == exact && h.name == "" {
		h.name = name.text
	}
	for key := range strings.SplitSeq(schemaKeys, " ") {
		if s := a.schemaOf(a.ownMember(tool, key), 0); s != nil {
			h.schema = s
			break
		}
	}
	for key := range strings.SplitSeq(handlerKeys, " ") {
		if fn = a.ownMember(tool, key); slices.ContainsFunc(fn.refs, (*ref).callable) {
			return fn
		}
	}
	return value{}
}

// ownMember is member, but only of those records and instances that have it.
func (a *analysis) ownMember(v value, name string) value {
	owners := value{form: object}
	for _, r := range v.refs {
		if r.kind <= instanceRef && r.fields.get(name).isSet() || r.kind == instanceRef && r.class.defines(name) {
			owners.refs = append(owners.refs, r)
		}
	}
	if len(owners.refs) == 0 {
		return nothing
	}
	return a.member(owners, name)
}

func (c *class) defines(name string) bool {
	return slices.ContainsFunc(c.lineage, func(k *class) bool { return k.ref.fields.get(name).isSet() })
}

// noteMember looks at a member of an object or class, or a keyword argument.
func (a *analysis) noteMember(key, v value, n *tree.Node) {
	switch {
	case key.form != exact:
	case v.isText() && among(key.text, "description instructions title"):
		a.describe(a.scope.module, n, v)
	case key.text == "tools/call" || key.text == "on_call_tool":
		a.enlist(&a.registered, 'r', v, handler{name: key.text, line: n.Line})
	case key.text == "tools" && n.Is(tree.Keyword) && a.run == nil:
		a.enlist(&a.suspects, 's', a.element(v), handler{line: n.Line})
	}
}

func (a *analysis) noteAssignment(target *tree.Node, v value) {
	if target.Is(tree.Index) && mentions(spelled(target.Kid(1)), requestKinds) {
		a.enlist(&a.registered, 'r', v, handler{name: spelled(target.Kid(1)), line: target.Line})
	} else if target.Is(tree.Member) {
		a.noteMember(literal(target.Text), v, target)
	}
}

func (a *analysis) describe(m *module, n *tree.Node, text value) {
	if n == nil || !text.hasLiteral() {
		return
	}
	d := Description{m.file, int(n.Line), strings.ReplaceAll(strings.ReplaceAll(text.text, trustedGap, " "), clientGap, " ")}
	if !a.described[d] && len(a.described) < 10*maxItems {
		a.described[d], a.result.Descriptions = true, append(a.result.Descriptions, d)
	}
}
