package connect

import (
	"fmt"
	"slices"
	"strings"
)

var (
	hooksPath   = path{"hooks"}
	versionPath = path{"version"}
)

// A registered is a command that is registered for an event.
type registered struct {
	command      string
	entry, inner int  // its place in the event's list and, unless alone, in that entry's
	alone        bool // nothing else is in its entry
	everyTool    bool
}

func (e *editor) registered(event string) (all []registered) {
	for i, entry := range e.at(hooksPath.to(event)).list(array) {
		hooks := entry.get("hooks").list(array)
		if e.Client.flatHooks {
			hooks = []*node{entry}
		}
		everyTool := slices.Contains([]string{"", "*", ".*"}, entry.get("matcher").content())
		for j, hook := range hooks {
			all = append(all, registered{hook.get("command").content(), i, j, len(hooks) == 1, everyTool})
		}
	}
	return all
}

func (e *editor) hookEntry(command string) string {
	if e.Client.flatHooks {
		return `{"command": ` + quote(command) + `}`
	}
	return `{"matcher": "", "hooks": [{"type": "command", "command": ` + quote(command) + `}]}`
}

func (e *editor) addHooks() {
	command := e.hookCommand()
	for _, event := range e.Client.events {
		p, all := hooksPath.to(event), e.registered(event)
		if i := slices.IndexFunc(all, func(r registered) bool { return r.everyTool && e.isHook(r.command) }); i >= 0 {
			if !extends(all[i].command, command) {
				e.leave(p, otherSetup)
			}
			continue
		}
		e.remember(nil)
		if e.Client.flatHooks && e.at(versionPath) == nil {
			e.remember(versionPath)
			e.add(e.root, "version", "1")
			e.show(versionPath, "+1")
		}
		if !e.open(hooksPath, object, "{}") || !e.open(p, array, "[]") {
			return
		}
		e.add(e.at(p), "", e.hookEntry(command))
		e.receipt.Hooks[event] = command
		e.show(p, "+"+e.hookEntry(command))
	}
}

// open makes sure that there is an array or an object at p to add to.
func (e *editor) open(p path, k kind, empty string) bool {
	if e.remember(p); e.at(p) == nil {
		parent, key := p.split()
		e.add(e.at(parent), key, empty)
	} else if n := e.at(p); n.kind != k {
		e.err = fmt.Errorf("line %d: %v must be of the form %s", lineNumber(e.source, n.start), p, empty)
	}
	return e.err == nil
}

// extends reports whether command is ours, perhaps with the hook's flags added
// since. Anything else after it is the user's, and must not be removed.
func extends(command, ours string) bool {
	rest, ok := strings.CutPrefix(command+" ", ours+" ")
	return ok && !slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return word != "--raw" && word != "--fail-closed" })
}

func (e *editor) removeHooks() {
	for _, event := range e.Client.events {
		p, all := hooksPath.to(event), e.registered(event)
		ours, added := e.receipt.Hooks[event]
		// Ours was put last, so an equal one before it is the user's.
		slices.Reverse(all)
		i := slices.IndexFunc(all, func(r registered) bool { return added && extends(r.command, ours) })
		if i < 0 {
			if slices.ContainsFunc(all, func(r registered) bool { return e.isHook(r.command) }) {
				e.leave(p, notOurs)
			}
			continue
		}
		if r := all[i]; r.alone {
			e.remove(e.at(p), r.entry, r.entry)
		} else {
			e.remove(e.at(p).items[r.entry].get("hooks"), r.inner, r.inner)
		}
		e.restore(p)
		e.show(p, "-"+e.hookEntry(all[i].command))
	}
	e.restore(hooksPath)
	// Hooks that the user has added to a list that we started still need the version.
	_, added := e.receipt.Was[versionPath.String()]
	_, started := e.receipt.Was[hooksPath.String()]
	if added && e.at(versionPath) != nil && (!started || len(e.at(hooksPath).list(object)) == 0) {
		e.drop(versionPath)
		e.show(versionPath, "-1")
	}
	e.restore(nil)
}
