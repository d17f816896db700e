package check

import (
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
	files   []*tree.File
	flows   *flow.Result
	reached map[*tree.Node]*flow.Handler

	// What a handler can reach.
	calls, catches, returns []site

	clauses    int    // catches, reached or not
	starts     bool   // whether the project has an entry point
	serving    []site // calls that may serve clients
	middleware []site // expressions and functions installed as middleware
}

func takeSurvey(files []*tree.File, flows *flow.Result) *survey {
	s := &survey{files: files, flows: flows, reached: make(map[*tree.Node]*flow.Handler, len(flows.Reached))}
	for _, r := range flows.Reached {
		s.reached[r.Func] = r.Handler
	}
	for _, f := range files {
		if f.Body != nil {
			s.walk(f.Body, &site{file: f})
		}
	}
	return s
}

func (s *survey) walk(n *tree.Node, in *site) {
	note := func(list *[]site, n *tree.Node) { *list = append(*list, site{in.file, n, in.fn, in.handler}) }
	switch n.Kind {
	case tree.Func:
		s.function(n, in)
		return
	case tree.Catch:
		s.clauses++
		if in.handler != nil {
			note(&s.catches, n)
		}
	case tree.Return:
		if in.handler != nil {
			note(&s.returns, n)
		}
	case tree.Call:
		if in.handler != nil {
			note(&s.calls, n)
		}
		role := roleOf(n)
		s.starts = s.starts || role&startsServer != 0
		if role&servesClients != 0 {
			note(&s.serving, n)
		}
		if role&addsMiddleware != 0 {
			note(&s.middleware, n)
		}
	case tree.Keyword, tree.Assign:
		if n.Text == "middleware" || n.Kid(0).Is(tree.Member) && n.Kid(0).Text == "call_tool" {
			note(&s.middleware, n)
		}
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

// function walks a Func. A callback written inside a reached function is reached.
func (s *survey) function(n *tree.Node, in *site) {
	outer := *in
	if h := s.reached[n]; h != nil || n.Has(tree.Declared) {
		in.handler = h
	}
	in.fn = n
	for _, decorator := range n.Kid(2).From(0) {
		if decorator.LastName() == "middleware" || decorator.Kid(0).LastName() == "middleware" {
			s.middleware = append(s.middleware, site{file: in.file, node: n, fn: n})
		}
	}
	s.walkKids(n, in)
	*in = outer
}

// A role is what a call does for a server.
type role uint8

const (
	startsServer role = 1 << iota
	servesClients
	addsMiddleware
)

func roleOf(call *tree.Node) role {
	switch call.Kid(0).LastName() {
	case "run", "run_async", "listen", "run_sse_async", "run_streamable_http_async", "run_http_async", "run_stdio_async",
		"stdio_server", "StdioServerTransport", "SSEServerTransport", "StreamableHTTPServerTransport",
		"NodeStreamableHTTPServerTransport", "WebStandardStreamableHTTPServerTransport":
		return startsServer | servesClients
	case "serve", "main", "run_server", "serve_forever", "run_stdio", "connect":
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
