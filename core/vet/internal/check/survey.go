package check

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A site is a node, and where it is.
type site struct {
	file    *tree.File
	node    *tree.Node
	fn      *tree.Node    // the function around it, if any
	handler *flow.Handler // one that reaches it, if any
}

func (at site) finding(check finding.Check, severity finding.Severity, detail, fix string) finding.Finding {
	return finding.Finding{Check: check, Severity: severity, File: at.file.Path, Line: int(at.node.Line), Detail: detail, Fix: fix}
}

// via names the handler that reaches a site.
func (at site) via() []finding.Step {
	h := at.handler
	return []finding.Step{{File: h.File.Path, Line: h.Line, Handler: h.Name}}
}

// A survey is what one walk of a project collects for all the checks.
type survey struct {
	files []*tree.File
	flows *flow.Result
	funcs []site // each after the one around it

	// Those in functions; after reach, only those that a handler can reach.
	calls, catches, returns []site

	clauses    int    // catches, reached or not
	starts     bool   // whether the project has an entry point
	serving    []site // calls that may serve clients
	middleware []site // expressions and functions installed as middleware

	servers map[string]bool // names on which tools are registered
}

// takeSurvey needs no flows, and only reads the trees.
func takeSurvey(files []*tree.File) *survey {
	s := &survey{files: files, servers: map[string]bool{}}
	for _, f := range files {
		if f.Body != nil {
			s.walk(f.Body, &site{file: f})
		}
	}
	s.starts = s.starts || slices.ContainsFunc(s.serving, func(at site) bool { return s.runsServer(at.node) })
	return s
}

// runsServer tells the run of a server from that of a process, a query or a job.
func (s *survey) runsServer(call *tree.Node) bool {
	if name := call.Kid(0).LastName(); name != "run" && name != "run_async" {
		return false
	}
	receiver := call.Kid(0).Kid(0)
	if receiver.Is(tree.Call) {
		receiver = receiver.Kid(0)
	}
	name := receiver.LastName()
	return option(call, "transport") != nil || name != "" && s.servers[name] || serverNames.within(fenced(name))
}

// serverNames are parts of [fenced] names.
var serverNames = words{"mcp_", "server_", "_app_", "_uvicorn_"}

// reach keeps the sites that a handler can reach. A callback written inside a
// reached function is reached.
func (s *survey) reach(flows *flow.Result) {
	s.flows = flows
	handlers := make(map[*tree.Node]*flow.Handler, len(flows.Reached))
	for _, r := range flows.Reached {
		handlers[r.Func] = r.Handler
	}
	for _, at := range s.funcs {
		if !at.node.Has(tree.Declared) && handlers[at.node] == nil && handlers[at.fn] != nil {
			handlers[at.node] = handlers[at.fn]
		}
	}
	for _, list := range []*[]site{&s.calls, &s.catches, &s.returns} {
		kept := (*list)[:0]
		var last site
		for _, at := range *list {
			if at.handler = last.handler; at.fn != last.fn {
				at.handler = handlers[at.fn]
			}
			if last = at; at.handler != nil {
				kept = append(kept, at)
			}
		}
		*list = kept
	}
}

func (s *survey) walk(n *tree.Node, in *site) {
	note := func(list *[]site, wanted bool) {
		if wanted {
			*list = append(*list, site{file: in.file, node: n, fn: in.fn})
		}
	}
	switch n.Kind {
	case tree.Func:
		note(&s.funcs, in.fn != nil)
		s.function(n, in)
		return
	case tree.Catch:
		s.clauses++
		note(&s.catches, in.fn != nil)
	case tree.Return:
		note(&s.returns, in.fn != nil)
	case tree.Call:
		role := roleOf(n, in.file.Language)
		s.starts = s.starts || role&startsServer != 0
		note(&s.calls, in.fn != nil)
		note(&s.serving, role&servesClients != 0)
		note(&s.middleware, role&addsMiddleware != 0)
	case tree.Member:
		if n.Text == "tool" || n.Text == "add_tool" || n.Text == "resource" {
			s.servers[n.Kid(0).LastName()] = true
		}
	case tree.Keyword, tree.Assign:
		note(&s.middleware, n.Text == "middleware" || n.Kid(0).Is(tree.Member) && n.Kid(0).Text == "call_tool")
	case tree.If:
		s.starts = s.starts || n.Kid(0).Kid(0).LastName() == "__name__"
	}
	s.walkKids(n, in)
}

func (s *survey) walkKids(n *tree.Node, in *site) {
	for _, kid := range n.Kids {
		if kid != nil && len(kid.Kids) > 0 {
			s.walk(kid, in)
		}
	}
}

func (s *survey) function(n *tree.Node, in *site) {
	for _, decorator := range n.Kid(2).From(0) {
		if decorator.LastName() == "middleware" || decorator.Kid(0).LastName() == "middleware" {
			s.middleware = append(s.middleware, site{file: in.file, node: n, fn: n})
		}
	}
	outer := in.fn
	in.fn = n
	s.walkKids(n, in)
	in.fn = outer
}

// A role is what a call does for a server.
type role uint8

const (
	startsServer role = 1 << iota
	servesClients
	addsMiddleware
)

func roleOf(call *tree.Node, language tree.Language) role {
	switch call.Kid(0).LastName() {
	case "run", "run_async":
		return servesClients // see runsServer
	case "connect":
		if language == tree.JavaScript { // in Python it is a database's or a socket's
			return startsServer
		}
	case "listen", "run_sse_async", "run_streamable_http_async", "run_http_async", "run_stdio_async",
		"stdio_server", "StdioServerTransport", "SSEServerTransport", "StreamableHTTPServerTransport",
		"NodeStreamableHTTPServerTransport", "WebStandardStreamableHTTPServerTransport":
		return startsServer | servesClients
	case "serve", "main", "run_server", "serve_forever", "run_stdio":
		return startsServer
	case "sse_app", "streamable_http_app", "http_app", "SseServerTransport", "StreamableHTTPSessionManager":
		return servesClients
	case "start":
		if option(call, "transportType") != nil {
			return startsServer | servesClients
		}
	case "add_middleware", "use":
		return addsMiddleware
	}
	return 0
}
