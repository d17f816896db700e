package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// An external is a module, function or object from outside the project.
type external struct {
	// name is how it is reached, such as "os.path.join" or "httpx.Client().get".
	name     string
	last     string // the last part of name
	language tree.Language
	rule     *rule
	family   family
	steps    int

	members map[string]*ref
	result  *ref // of calling it
}

// dataMethods are those of strings and lists.
const dataMethods = "some every find findIndex filter map flatMap forEach includes has indexOf slice concat split trim strip rstrip " +
	"replace replaceAll toLowerCase lower format join"

// isData reports whether e may be a string or a list, and is no library.
func (e *external) isData() bool {
	return e.family == ordinary && (strings.Contains(e.name, "()") || strings.HasPrefix(e.name, "process.") ||
		strings.HasPrefix(e.name, "sys.argv") || strings.HasPrefix(e.name, "os.environ"))
}

// maxSteps bounds a name. What lies further is unknown.
const maxSteps = 12

func (a *analysis) externalNamed(name string) *ref {
	return a.externalIn(a.scope.module.file.Language, name, name[strings.LastIndexByte(name, '.')+1:], nil)
}

func (a *analysis) externalIn(language tree.Language, name, last string, parent *ref) *ref {
	if r := a.externals[language][name]; r != nil {
		return r
	}
	found := a.rules[language].byName[name]
	if found != nil && found.alias != "" {
		return a.externalIn(language, found.alias, found.alias[strings.LastIndexByte(found.alias, '.')+1:], nil)
	}
	r := a.newRef(externalRef)
	r.external = &external{name: name, last: last, language: language, rule: found}
	if found == nil {
		r.rule = &noRule
	}
	if r.family = r.rule.family; parent != nil {
		if r.steps = parent.steps + 1; r.family == ordinary && parent.family.passesTo(parent, name) {
			r.family = parent.family
		}
	}
	a.externals[language][name] = r
	return r
}

func (a *analysis) externalMember(r *ref, name string) value {
	m := r.members[name]
	switch {
	case m != nil:
	case r.steps >= maxSteps:
		return value{}
	case name == "default" || name == "promises" || name == "z" && r.family == schemas:
		m = r
	case among(r.name, "builtins __builtins__ globalThis global window"):
		m = a.externalIn(r.language, name, name, nil)
	default:
		m = a.externalIn(r.language, r.name+"."+name, name, r)
	}
	if r.members == nil {
		r.members = map[string]*ref{}
	}
	if r.members[name] = m; m.rule.text != "" {
		return value{form: partial, text: m.rule.text}
	}
	return m.value()
}

func (a *analysis) externalResult(r *ref) value {
	if r.steps >= maxSteps {
		return value{}
	}
	if r.result == nil {
		r.result = a.externalIn(r.language, r.name+"()", r.last, r)
	}
	return value{refs: r.result.alone[:]}
}

func (a *analysis) callExternal(r *ref, c *call) value {
	if c.name == "" {
		c.name = r.last
	}
	if r.rule.sink != nil && !c.node.Has(tree.Tagged) {
		r.rule.sink(a, r.name, c)
	} else if r.family != ordinary {
		a.familySink(r, c)
	}
	switch {
	case r.rule.result != nil:
		return r.rule.result(a, c)
	case r.family == schemas:
		return a.buildSchema(r.last, c)
	case r.rule.sink != nil || r.family != ordinary:
		a.callBack(c)
		return a.externalResult(r)
	case strings.HasSuffix(r.name, "()"): // a decorator or middleware that was set up
		return a.orResultOf(r, a.passThrough(c))
	case strings.Contains(r.name, "()") || r.name == "process.env" || r.name == "os.environ":
		return a.orResultOf(r, a.unknownMethod(r.value(), c))
	}
	written := c.name
	c.name = r.last
	v := a.unknownFunction(c)
	c.name = written
	return a.orResultOf(r, v)
}

// orResultOf returns v or, if that says nothing, the result of calling r.
func (a *analysis) orResultOf(r *ref, v value) value {
	if v.opaque() {
		return a.externalResult(r)
	}
	return v
}

// unknownFunction is a call of a function that no rule describes. Its result is
// taken to be made from its arguments, unless its name says otherwise.
func (a *analysis) unknownFunction(c *call) value {
	if v, ok := a.register(c.name, c); ok {
		return v
	}
	v := a.passThrough(c)
	if len(c.name) > 0 && 'A' <= c.name[0] && c.name[0] <= 'Z' || c.node.Has(tree.Tagged) {
		return a.outsideObject(c, v)
	}
	if share := a.share(c); len(share.atoms) > 0 && !mentions(c.name, neutralisingWords) && !isQuestion(c.name) {
		v = join(v, share.cut(c.name).unmarked())
	}
	return v.known()
}

// neutralisingWords are in the names of functions whose result is not their
// argument's text, or is that text made safe.
const neutralisingWords = "sanit escape quote slug hash digest uuid secure safe fetch request search query list read download count"

func isQuestion(name string) bool {
	for _, start := range []string{"is", "has"} {
		if rest, ok := strings.CutPrefix(name, start); ok && rest != "" && (rest[0] == '_' || rest[0] < 'a') {
			return true
		}
	}
	return false
}

// outsideObject is an instance of a class from outside. Those that only carry
// data, as an SDK's Tool does, keep their keywords as fields.
func (a *analysis) outsideObject(c *call, v value) value {
	if len(c.keywords) == 0 || len(c.args) > 0 || mentions(c.name, "client server mcp session app") {
		return v.known()
	}
	return join(v, a.keywordRecord(c.keywords, c.more))
}

// passThrough runs the functions that c hands over. The result may be one of
// them, wrapped, or what one returns.
func (a *analysis) passThrough(c *call) value {
	if c.decorates {
		return c.args[0]
	}
	v := a.callBack(c)
	if first := c.arg(0, ""); a.run == nil && slices.ContainsFunc(first.refs, (*ref).callable) {
		v = join(v, value{refs: first.refs})
	}
	return v
}

// callBack calls each function among c's arguments with those that follow it.
func (a *analysis) callBack(c *call) value {
	v := nothing
	for i, arg := range c.args {
		if a.run != nil && slices.ContainsFunc(arg.refs, (*ref).callable) {
			inner := c.with(c.args[i+1:]...)
			a.perhaps(func() { v = join(v, a.apply(value{refs: arg.refs}, inner)) })
		}
	}
	v.test = nil
	return v
}

// unknownMethod is a call of a method of something that cannot be followed.
func (a *analysis) unknownMethod(receiver value, c *call) value {
	if v, ok := a.register(c.name, c); ok {
		return v
	}
	if at := slices.Index([]string{"submit", "run_in_executor"}, c.name); at >= 0 && a.python() {
		return callsArgument(at)(a, c)
	}
	if c.name == "getaddrinfo" {
		return looksUpHost(a, c)
	}
	if c.name == "addIssue" { // zod refuses the value
		a.exit = thrown
		return value{}
	}
	if r := a.run; r != nil && r.raw != nil && a.frame.fn == r.raw && among(c.name, "json get_json") {
		return r.source("request")
	}
	if len(receiver.refs) == 0 || mentions(c.receiverName(), "resolve inject") { // a container of services
		if methods := a.methodsNamed(c); len(methods.refs) > 0 {
			return a.apply(methods, c)
		}
	}
	a.guessSink(c)
	return a.passThrough(c).known()
}

// commonMethods are too widely used for the name alone to mean the project's method.
const commonMethods = "get set add put post run call execute exec query read write open close send update delete remove " +
	"append push pop keys values items has find search start stop load save create list info debug error warn warning log parse emit on"

// methodsNamed guesses which of the project's methods a call means.
func (a *analysis) methodsNamed(c *call) (v value) {
	all := a.methods[c.name]
	if len(all) == 0 || len(all) > 200 || a.run == nil && !slices.ContainsFunc(c.args, func(v value) bool { return a.leadsToCode(v, 1) }) {
		return v
	}
	a.budget -= len(all)
	receiver := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(c.receiverName(), "get"), "_", ""))
	fitting := slices.DeleteFunc(slices.Clone(all), func(fn *ref) bool {
		return len(receiver) < 2 || !strings.Contains(strings.ToLower(fn.owner.node.Text), strings.TrimPrefix(receiver, "#"))
	})
	if len(fitting) == 0 && len(all) <= 4 && !among(c.name, commonMethods) {
		fitting = all
	}
	for _, fn := range fitting[:min(len(fitting), 8)] {
		if fn.python() == a.python() && fn.depth == 0 {
			self := fn.owner.instance
			if self == nil {
				self = a.someInstance(fn.owner)
			}
			v.refs = joinRefs(v.refs, a.instanceMember(self, c.name).refs)
		}
	}
	return v
}
