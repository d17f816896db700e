package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A harm is what a client can do through one kind of sink.
type harm struct {
	check    finding.Check
	risk     risk
	severity finding.Severity
	what     string // follows the argument's name, and is followed by the function's
	fix      string
	// always is true if the call deserves a note even when no argument reaches it.
	always bool
}

var (
	shellHarm = &harm{finding.UnsafeExec, shell, finding.High, "becomes part of a shell command in",
		"Start the program with a list of arguments and no shell, or quote each value for the shell.", true}
	codeHarm = &harm{finding.UnsafeExec, code, finding.High, "is run as code by",
		"Parse the value instead of evaluating it, or pass it to fixed code as data.", true}
	programHarm = &harm{finding.UnsafeExec, program, finding.High, "chooses the program that is started by",
		"Take the program from a fixed list.", false}
	optionHarm = &harm{finding.UnsafeExec, option, finding.Medium, "can become an option of",
		`Refuse a value that starts with "-", or put "--" before it.`, false}
	pathHarm = &harm{finding.PathTraversal, escape, finding.High, "chooses the path that is used by",
		"Resolve the path, then check that it lies in the allowed folder, comparing whole path components.", false}
	hostHarm = &harm{finding.SSRF, host, finding.High, "chooses the host that is contacted by",
		`Check the parsed host name against a list, or start the URL with a fixed prefix that ends in "/".`, false}
	browserHarm = &harm{finding.SSRF, host, finding.Medium, "chooses the address that a browser opens in", hostHarm.fix, false}
	sqlHarm     = &harm{finding.SQLInjection, sql, finding.High, "becomes part of the SQL that is run by",
		"Pass values as bound parameters, and take table and column names from a fixed list.", false}
	deserHarm = &harm{finding.UnsafeDeser, deser, finding.High, "is deserialised, which can run code, by",
		"Use a format that holds only data, such as JSON or YAML with a safe loader.", true}
)

// A sinkKey is what there is at most one finding for.
type sinkKey struct {
	file  *tree.File
	line  int32
	check finding.Check
}

// A doubt is a flow to a sink through a module that was not read.
type doubt struct {
	module  string
	atWorst finding.Severity
}

func rank(s finding.Severity) int {
	return slices.Index([]finding.Severity{finding.Low, finding.Medium, finding.High}, s)
}

// report notes that v reaches a sink, the function name, in the call c.
func (a *analysis) report(h *harm, name string, c *call, v value) {
	v = v.given(a.facts)
	f := finding.Finding{Check: h.check, Severity: h.severity, File: a.scope.module.file.Path, Line: int(c.node.Line), Fix: h.fix}
	at := slices.IndexFunc(v.atoms, func(t atom) bool { return t.sure&h.risk != 0 })
	doubted := false
	if at < 0 {
		at, f.Severity = slices.IndexFunc(v.atoms, func(t atom) bool { return t.risk&h.risk != 0 && t.unread != 0 }), finding.Low
		doubted = at >= 0
	}
	if at < 0 {
		at = slices.IndexFunc(v.atoms, func(t atom) bool { return t.risk&h.risk != 0 })
	}
	unreached := a.run == nil && h.always && v.form != exact && v.form != unset
	if !unreached && (at < 0 || a.run == nil || a.run.handler == nil) {
		return
	}
	key := sinkKey{a.scope.module.file, c.node.Line, h.check}
	weight := rank(f.Severity)
	if doubted && rank(h.severity) > rank(a.doubts[key].atWorst) {
		a.doubts[key] = doubt{a.unread[v.atoms[at].unread-1], h.severity}
		weight++ // it outweighs any other low finding
	}
	if old := a.findings[key]; old != nil && (unreached || rank(old.Severity) >= weight && old.Via != nil) {
		return
	}
	name = strings.ReplaceAll(name, "()", "")
	if unreached {
		f.Detail = fmt.Sprintf("a value that is not constant %s %s; no handler's argument was seen to reach it", h.what, name)
	} else {
		argument := argumentName(v.atoms[at].origin)
		f.Detail = fmt.Sprintf("the argument %q of %q %s %s", argument, a.toolName(), h.what, name)
		if doubted {
			f.Detail += ", unless " + a.unread[v.atoms[at].unread-1] + ", which was not read, makes it safe"
			f.Fix = "Scan a folder that holds that module too."
		} else if f.Severity == finding.Low {
			f.Detail += ", unless a check that rests on settings or on DNS prevents it"
		}
		f.Via = a.via(v.atoms[at].trail, argument, step{module: a.scope.module, line: c.node.Line, note: name})
	}
	a.findings[key] = &f
}

// toolName names the tool that is being followed.
func (a *analysis) toolName() string {
	if i := slices.IndexFunc(a.facts, func(k fact) bool { return k.tool != "" }); i >= 0 && a.run.dispatches {
		return a.facts[i].tool
	}
	return a.run.handler.Name
}

func argumentName(o *origin) string {
	o = o.whole()
	for o.parent != nil && o.parent.parent != nil && strings.Trim(o.name, "0123456789") == "" {
		o = o.parent
	}
	return strings.TrimSpace(o.name)
}

const maxVia = 40

// via lists the assignments and calls between a handler and a sink.
func (a *analysis) via(trail *step, argument string, sink step) []finding.Step {
	var steps []step
	for ; trail != nil && trail.before != nil; trail = trail.before {
		s := *trail
		s.note = "goes into " + s.note
		steps = append(steps, s)
	}
	for f := a.frame; f.caller != nil && f.caller.fn != nil; f = f.caller {
		s := f.site
		s.note = "is passed to " + cmp.Or(s.note, "a function")
		steps = append(steps, s)
	}
	slices.SortFunc(steps, func(x, y step) int { return x.at - y.at })
	if len(steps) > maxVia {
		steps = slices.Delete(steps, maxVia/2, len(steps)-maxVia/2)
	}
	entry := *a.run.entry
	entry.note, sink.note = argument+" comes from the client", "reaches "+sink.note
	var via []finding.Step
	for i, s := range slices.Concat([]step{entry}, steps, []step{sink}) {
		next := finding.Step{File: s.module.file.Path, Line: int(s.line), Handler: a.toolName(), Note: s.note}
		if i > 1 && via[len(via)-1].File == next.File && via[len(via)-1].Line == next.Line {
			via = via[:len(via)-1]
		}
		via = append(via, next)
	}
	return via
}
