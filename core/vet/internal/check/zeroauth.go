package check

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const zeroAuthFix = "Require a bearer token or OAuth on the MCP endpoint. " +
	"If only this machine needs it, use stdio, or bind to 127.0.0.1."

var (
	networkTransports = words{"sse", "http", "streamable-http", "streamable_http", "httpStream", "websocket", "ws"}
	networkRuns       = words{"run_sse_async", "run_streamable_http_async", "run_http_async"}
	stdioCalls        = words{"stdio_server", "StdioServerTransport", "run_stdio_async"}
	// authWords are parts of [fenced] names, so "author" and "max_tokens" are not among them.
	authWords = words{
		"auth_", "_authn_", "_authz_", "oauth", "authenticat", "authoriz", "authoris", "_token_",
		"_api_key", "_apikey", "_bearer_", "_jwt_", "_verify_", "_passport_",
	}
)

// A listener is a call that opens an MCP server to the network.
type listener struct {
	site
	host *tree.Node // nil if the call names none
	// unsure is set if the port may serve something else, or has a default host of its own.
	unsure bool
}

// zeroAuth reports servers that listen on the network and ask for no credential.
func zeroAuth(s *survey) (found []finding.Finding) {
	listeners, stdio := listenersOf(s.serving)
	if len(listeners) == 0 {
		return nil
	}
	isAuth := remember(func(name string) bool { return authWords.within(fenced(name)) })
	guarded := map[*tree.File]bool{}
	hasAuth := func(f *tree.File) bool {
		if _, known := guarded[f]; !known {
			guarded[f] = mentionsAuth(f.Body, isAuth)
		}
		return guarded[f]
	}
	hosts := map[*tree.File]*hostFinder{}
	for _, l := range listeners {
		if hasAuth(l.file) {
			continue
		}
		if hosts[l.file] == nil {
			hosts[l.file] = newHostFinder(l.file)
		}
		severity, why := finding.High, "anyone who can reach the port can call its tools"
		switch bind := hosts[l.file].bindOf(l.host); {
		case bind == loopbackBind:
			severity, why = finding.Low, "it binds to loopback, where any local program can call its tools"
		case slices.ContainsFunc(s.files, hasAuth):
			severity, why = finding.Low, "other files deal with credentials, so check that they guard this endpoint"
		case bind == unknownBind || l.unsure:
			severity, why = finding.Medium, "who can reach it depends on how it is set up"
		case stdio:
			severity, why = finding.Medium, "if that is chosen over stdio, "+why
		}
		found = append(found, l.finding(finding.ZeroAuth, severity,
			"the server listens on the network, and this file checks no credential: "+why, zeroAuthFix))
	}
	return found
}

// listenersOf finds the listeners, and whether the project can serve on stdio instead.
func listenersOf(serving []site) (listeners []listener, stdio bool) {
	var ports []listener             // web servers, which matter only if they carry MCP
	mounted := map[*tree.File]bool{} // files that put MCP on a web server
	for _, at := range serving {
		call, callee := at.node, at.node.Kid(0)
		l := listener{site: at, host: option(call, "host", "hostname")}
		switch name := callee.LastName(); {
		case stdioCalls.has(name):
			stdio = true
		case networkRuns.has(name):
			listeners = append(listeners, l)
		case name == "listen":
			if at.file.Language == tree.JavaScript {
				if l.host == nil && !call.Kid(2).Is(tree.Func) {
					l.host = call.Kid(2)
				}
				ports = append(ports, l)
			}
		case name == "run" && callee.Kid(0).LastName() == "uvicorn":
			l.unsure = l.host == nil
			ports = append(ports, l)
		case name == "run" || name == "run_async" || name == "start":
			transport := transportOf(call)
			stdio = stdio || transport == "stdio"
			if networkTransports.has(transport) {
				l.unsure = name == "start"
				listeners = append(listeners, l)
			}
		default:
			mounted[at.file] = true
		}
	}
	// Where the file with the transport opens a port, the others are for something else.
	direct := slices.ContainsFunc(ports, func(l listener) bool { return mounted[l.file] })
	for _, l := range ports {
		if mounted[l.file] || len(mounted) > 0 && !direct {
			l.unsure = l.unsure || !mounted[l.file]
			listeners = append(listeners, l)
		}
	}
	return listeners, stdio
}

// transportOf returns the transport that a call of run or start spells out, or "".
func transportOf(call *tree.Node) string {
	value := option(call, "transport", "transportType")
	if receiver := strings.ToLower(call.Kid(0).Kid(0).LastName()); value == nil && (words{"mcp", "server", "app"}).within(receiver) {
		if value = call.Kid(1); value == nil {
			return "stdio"
		}
	}
	if value.Is(tree.String) {
		return value.Text
	}
	return ""
}

// mentionsAuth reports whether code names a credential. Comments and prose do not
// count, and nor does "auth=None".
func mentionsAuth(body *tree.Node, isAuth func(string) bool) (found bool) {
	body.Walk(func(n *tree.Node) bool {
		if _, value := binding(n); found || isConst(value, "null") || isConst(value, "false") {
			return false
		}
		name := nameOf(n)
		found = name != "" && isAuth(name) || n.Is(tree.String) && strings.HasPrefix(n.Text, "Bearer ")
		return !found
	})
	return found
}
