package check

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// Receivers, as parts of [fenced] names.
var (
	loggers   = words{"_log", "logger", "_pino_", "_winston_", "_console_", "structlog"}
	recorders = words{"ledger", "journal", "audit", "_chain_", "_trail_", "_log_", "_logs_", "_logger_", "_record_", "_recorder_"}
)

// records reports whether a call writes a record. Printing does not.
func (a *auditor) records(call *tree.Node) bool {
	callee := call.Kid(0)
	receiver := callee.Kid(0)
	if receiver.Is(tree.Call) {
		receiver = receiver.Kid(0)
	}
	switch callee.LastName() {
	case "debug", "info", "warn", "warning", "error", "exception", "critical", "log", "trace":
		return loggers.within(fenced(receiver.LastName())) && a.namesTool(call)
	case "open", "openSync", "createWriteStream":
		return slices.ContainsFunc(call.From(1), isAppendMode) || isAppendMode(option(call, "mode", "flags"))
	case "appendFile", "appendFileSync", "insert_one", "insert_many", "insertOne", "insertMany",
		"start_span", "start_as_current_span", "add_event", "set_attribute", "record_exception",
		"startSpan", "startActiveSpan", "addEvent", "recordException":
		return true
	case "insert", "create":
		return recorders.within(fenced(receiver.LastName())) || a.namesTool(call) && callee.Text == "insert"
	case "execute", "executemany", "query", "prepare", "run", "exec":
		return call.Kid(1).Is(tree.String) && isInsert(call.Kid(1).Text)
	case "append", "record", "emit", "log_event", "write_record", "append_record", "add_record", "write_event",
		"logEvent", "writeRecord", "appendRecord", "addRecord", "writeEvent":
		return recorders.within(fenced(receiver.LastName()))
	}
	return receiver.LastName() == "tracer" || receiver.LastName() == "span"
}

func isAppendMode(n *tree.Node) bool {
	return n.Is(tree.String) && (words{"a", "a+", "ab", "at", "ab+", "a+b"}).has(n.Text)
}

func isInsert(statement string) bool {
	const verb = "insert "
	statement = strings.TrimSpace(statement)
	return len(statement) > len(verb) && strings.EqualFold(statement[:len(verb)], verb)
}

// namesTool reports whether a call's arguments say which tool ran.
func (a *auditor) namesTool(call *tree.Node) bool {
	return slices.ContainsFunc(call.From(1), func(arg *tree.Node) bool {
		return contains(arg, func(n *tree.Node) bool {
			if !n.Is(tree.String) {
				return a.ofName(nameOf(n))&toolSign != 0
			}
			for word := range namesIn(n.Text) {
				if a.tools[word] || toolFields.has(strings.ToLower(word)) {
					return true
				}
			}
			return false
		})
	})
}

// middlewareCalls returns the calls that middleware makes. No handler calls it, so
// it is followed by name through the functions and classes of its own file, and
// to where the project defines what was installed.
func middlewareCalls(s *survey) (calls []site) {
	if len(s.middleware) == 0 {
		return nil
	}
	defined := map[string][]site{}
	for _, f := range s.files {
		for _, n := range f.Body.From(0) {
			if n.Is(tree.Func) || n.Is(tree.Class) {
				defined[n.Text] = append(defined[n.Text], site{file: f, node: n})
			} else if n.Is(tree.Assign) && n.Kid(1).Is(tree.Func) {
				name := targetName(n.Kid(0))
				defined[name] = append(defined[name], site{file: f, node: n.Kid(1)})
			}
		}
	}
	seen := map[*tree.Node]bool{}
	queue := slices.Clone(s.middleware)
	visit := func(at site) {
		if !seen[at.node] {
			seen[at.node] = true
			queue = append(queue, at)
		}
	}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		from.node.Walk(func(n *tree.Node) bool {
			switch {
			case n.Is(tree.Func) && n != from.node:
				visit(site{file: from.file, node: n})
				return false
			case n.Is(tree.Call) && from.node.Is(tree.Func):
				calls = append(calls, site{file: from.file, node: n, fn: from.node})
			case n.Is(tree.Name):
				for _, at := range defined[n.Text] {
					if at.file == from.file || i < len(s.middleware) {
						visit(at)
					}
				}
			}
			return true
		})
	}
	return calls
}
