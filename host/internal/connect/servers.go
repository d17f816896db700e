package connect

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/redact"
)

// servers returns the paths of the MCP servers that the client starts itself.
func (e *editor) servers() (paths []path) {
	lists := []path{{"mcpServers"}}
	if e.toml {
		lists = []path{{"mcp_servers"}}
	}
	for _, project := range e.root.get("projects").list(object) {
		lists = append(lists, path{"projects", project.key, "mcpServers"})
	}
	for _, list := range lists {
		if n := e.at(list); e.toml && n != nil && !n.is(object) {
			e.err = fmt.Errorf("%v must be a table, with a [%[1]v.NAME] for each server", list)
		}
		for _, server := range e.at(list).list(object) {
			p, transport := list.to(server.key), server.get("type").content()
			remote := server.get("url") != nil || server.get("httpUrl") != nil || transport != "" && transport != "stdio"
			if e.at(p) == server && (transport == "stdio" || !remote) {
				paths = append(paths, p)
			}
		}
	}
	return paths
}

// launch returns a server's command and arguments, or nil unless all are strings.
func (e *editor) launch(p path) []string {
	command, args := e.at(p.to("command")), e.at(p.to("args"))
	if command.content() == "" || args != nil && !args.is(array) {
		return nil
	}
	words := []string{command.text}
	for _, arg := range args.list(array) {
		if !arg.is(text) {
			return nil
		}
		words = append(words, arg.text)
	}
	return words
}

func (e *editor) isWrapped(p path, words []string) bool {
	return len(words) > 1 && words[1] == "proxy" && (e.isArcaeon(words[0]) || words[0] == e.receipt.Servers[p.String()])
}

// isCommandLine reports whether a command holds its own arguments. A client may
// split those, but the proxy does not.
func isCommandLine(words []string) bool {
	first, _, spaced := strings.Cut(words[0], " ")
	if !spaced || len(words) > 1 && strings.ContainsAny(first, `/\$`) { // a path, perhaps not there yet
		return false
	}
	_, err := os.Stat(words[0])
	return err != nil
}

func (e *editor) wrapServers() {
	for _, p := range e.servers() {
		_, name := p.split()
		switch words := e.launch(p); {
		case words == nil || name == "":
			e.leave(p, "it needs a name, a command, and args that are strings")
		case e.isWrapped(p, words):
			if words[0] != e.Program || !slices.Contains(words, e.Ledger) {
				e.leave(p, otherSetup)
			}
		case isCommandLine(words):
			e.leave(p, "its command seems to hold arguments; move them to args")
		default:
			prefix := []string{e.Program, "proxy", "--ledger", e.Ledger, "--server", name, "--"}
			e.wrap(p, prefix)
			e.showLaunch(p, words, append(prefix, words...), len(words)-1)
		}
	}
}

// wrap moves the command into args as it is spelled, variables and all.
func (e *editor) wrap(p path, prefix []string) {
	command, args := p.to("command"), p.to("args")
	items := quoteAll(prefix[1:]) + ", " + e.raw(e.at(command))
	delete(e.receipt.Was, args.String())
	if e.remember(args); e.at(args) == nil {
		e.addBeside(e.at(command), "args", "["+items+"]")
	} else {
		e.prepend(e.at(args), items)
	}
	e.replace(e.at(command), quote(prefix[0]))
	e.receipt.Servers[p.String()], e.receipt.Ledgers[p.String()] = prefix[0], e.Ledger
}

func (e *editor) unwrapServers() {
	for _, p := range e.servers() {
		words := e.launch(p)
		if !e.isWrapped(p, words) {
			continue
		}
		dashes := slices.Index(words, "--")
		if dashes > 0 && words[dashes-1] == "--server" { // it is the server's name
			dashes++
		}
		ours := words[0] == e.receipt.Servers[p.String()] && slices.Contains(words, e.receipt.Ledgers[p.String()])
		if !ours || dashes < 0 || dashes >= len(words)-1 {
			e.leave(p, notOurs)
			continue
		}
		args := p.to("args")
		command := e.raw(e.at(args).items[dashes]) // args lacks the first word
		e.remove(e.at(args), 0, dashes)
		e.replace(e.at(p.to("command")), command)
		e.restore(args)
		e.showLaunch(p, words, words[dashes+1:], len(words)-dashes-2)
	}
}

// showLaunch adds a server to the diff. Its own arguments, which do not change,
// are only counted, since a secret among them may have no telling name or form.
func (e *editor) showLaunch(p path, before, after []string, own int) {
	line := func(words []string) string {
		words, _ = redact.Command(words[:len(words)-own])
		args := quoteAll(words[1:])
		if own > 0 {
			args = strings.TrimPrefix(fmt.Sprintf("%s, <%d unchanged>", args, own), ", ")
		}
		return fmt.Sprintf(`"command": %s, "args": [%s]`, quote(words[0]), args)
	}
	e.show(p, "-"+line(before), "+"+line(after))
}
