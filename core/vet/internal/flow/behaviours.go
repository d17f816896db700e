package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// What library functions return. Those on paths and URLs are in paths.go, and
// those on collections in behaviours_data.go.

func harmless(*analysis, *call) value { return value{} }

func firstAsText(a *analysis, c *call) value {
	v := a.contents(c.arg(0, "object source").known())
	v.refs = nil
	if v.form == object {
		v.form = unknown
	}
	return v
}

func returnsArgument(at int, keywords string) behaviour {
	return func(_ *analysis, c *call) value { return c.arg(at, keywords).known() }
}

// without is the behaviour of a function that makes text free of some risks.
func without(r risk) behaviour {
	return func(a *analysis, c *call) value { return a.contents(c.arg(0, "s")).cut(c.name).without(r) }
}

// setting is a variable of the environment, which is like its default.
func setting(_ *analysis, c *call) value { return join(value{}, c.arg(1, "default")) }

// fileContent is what is read from a file. A client that chooses the file
// chooses what is deserialised from it.
func fileContent(a *analysis, c *call) value {
	a.callBack(c)
	path := c.arg(0, "file")
	if path.sure()&escape == 0 {
		return value{}
	}
	return path.cut("content").without(anyRisk &^ deser)
}

func parsesData(a *analysis, c *call) value {
	if r := a.run; r != nil && r.raw != nil && a.frame.fn == r.raw {
		return r.source("request")
	}
	return c.arg(0, "s").part("parsed")
}

// decodes undoes escaping, and with it any check made before.
func decodes(a *analysis, c *call) value {
	return c.arg(0, "string").bare().changed(func(t *atom) {
		if a.run != nil && t.risk != 0 {
			*t = atom{origin: a.run.root.part(argumentName(t.origin) + " "), risk: anyRisk, sure: anyRisk, trail: t.trail}
		}
	})
}

func quotesURL(a *analysis, c *call) value {
	gone := shell | code | sql
	if safe := c.arg(1, "safe"); safe.form == exact && !strings.Contains(safe.text, "/") {
		gone |= escape
	}
	return without(gone)(a, c)
}

func splitsWords(a *analysis, c *call) value { return a.split(c.arg(0, "s").known()) }

func formats(a *analysis, c *call) value {
	return a.formatPercent(c.arg(0, "").known(), a.newList(c.args[min(1, len(c.args)):]...))
}

// composedSQL is psycopg's SQL, whose format takes only quoted parts.
func composedSQL(a *analysis, _ *call) value {
	return a.externalNamed("psycopg.sql.Composed()").value()
}

func provesHarmless(_ *analysis, c *call) value {
	return tested(test{yes: c.arg(0, "").proves(anyRisk)})
}

func provesAddress(_ *analysis, c *call) value {
	return tested(test{yes: c.arg(0, "").proves(anyRisk &^ host).and(checkedByAddress(c.arg(0, "")))})
}

// parsesAddress raises unless its argument is an IP address, which is still a host.
func parsesAddress(a *analysis, c *call) value {
	a.learn(c.arg(0, "address").proves(anyRisk &^ host).and(checkedByAddress(c.arg(0, "address"))))
	return c.arg(0, "address").cut("address").given(a.facts)
}

// checkedByAddress returns what is taken to hold once a URL's host has been turned
// into addresses: that they are checked. Redirects and a second look-up can still
// get round that, so the risk stays, but is no longer sure.
func checkedByAddress(v value) (f facts) {
	for _, t := range v.atoms {
		for o := t.origin; o.cut; o = o.parent {
			if o.name == hostCut {
				f = append(f, fact{origin: o.whole(), maybe: host})
			}
		}
	}
	return f
}

func looksUpHost(a *analysis, c *call) value {
	a.learn(checkedByAddress(c.arg(0, "host")))
	return value{}
}

// parsesStrictly raises unless its argument is a number or the like.
func parsesStrictly(a *analysis, c *call) value {
	a.learn(c.arg(0, "").proves(anyRisk))
	return value{}
}

func quotesForShell(a *analysis, c *call) value { return without(shell|code)(a, c).marked(shellQuoted) }

// composesURL is urlunparse, whose second part is the host.
func composesURL(a *analysis, c *call) value {
	if parts := c.arg(0, "components"); parts.has(listRef) {
		return concat(literal("https://"), a.item(parts, "1"))
	}
	return c.arg(0, "components").bare()
}

func isInstance(a *analysis, c *call) value {
	if s := a.schemaOf(a.oneOf(c.arg(1, "")), 0); s != nil {
		return tested(test{yes: c.arg(0, "").proves(s.safe)})
	}
	return value{}
}

func compilesPattern(a *analysis, c *call) value {
	source, flags := c.arg(0, "pattern"), c.arg(1, "flags")
	if source.isPattern() {
		return source
	}
	if slices.ContainsFunc(flags.refs, func(r *ref) bool { return r.kind == externalRef && among(r.last, "M MULTILINE") }) {
		flags.text = "m"
	}
	v := a.newPattern(source.text, flags.text)
	v.refs[0].field(patternField).value = source.known()
	return v
}

func matchesPattern(a *analysis, c *call) value {
	return a.match(c.name, a.patternOf(c.arg(0, "pattern")), c.arg(1, "string").known())
}

func replacesPattern(a *analysis, c *call) value {
	return a.replace(c.arg(2, "string").known(), compilesPattern(a, c.with(c.arg(0, "pattern"))), c.arg(1, "repl").known(), true)
}

func imports(a *analysis, c *call) value {
	name := c.arg(0, "name")
	if name.form != exact {
		return value{}
	}
	return a.importModule(name.text)
}

func ownModule(a *analysis, _ *call) value { return a.scope.module.namespace.value() }

func exits(a *analysis, _ *call) value {
	if a.run != nil {
		a.exit = thrown
	}
	return value{}
}

func asserts(a *analysis, c *call) value {
	a.learn(c.arg(0, "").truth().yes)
	return none
}

func bindsArguments(a *analysis, c *call) value {
	first := c.with(c.args[min(1, len(c.args)):]...)
	first.keywords = c.keywords
	return a.partial(c.arg(0, "").known(), nothing, first)
}

// wraps is functools.wraps, by which a wrapper takes over a signature.
func wraps(a *analysis, c *call) value {
	wrapped := c.arg(0, "wrapped")
	return a.newNative(func(inner *call) value {
		v := inner.arg(0, "").known()
		if f := v.only(functionRef); f != nil && len(wrapped.refs) == 1 && wrapped.refs[0].closure().kind == functionRef {
			f.wraps = wrapped.refs[0].closure()
		}
		return v
	})
}

// callsArgument is the behaviour of a function that calls its argument with the rest.
func callsArgument(at int) behaviour {
	return func(a *analysis, c *call) value {
		inner := *c
		inner.args, inner.name = c.args[min(at+1, len(c.args)):], c.node.Kid(at+1).LastName()
		f := c.arg(at, "func").known()
		if n := c.node.Kid(at + 1); n.Is(tree.Member) && len(f.refs) == 0 { // a built-in method
			inner.node = &tree.Node{Kind: tree.Call, Line: c.node.Line, Kids: c.node.From(at + 1)}
			return a.callMethod(a.eval(n.Kid(0)), &inner)
		}
		return a.apply(f, &inner)
	}
}

func startsThread(a *analysis, c *call) value {
	inner := c.with()
	a.spreadArguments(inner, c.arg(-1, "args").known())
	a.spreadKeywords(inner, c.arg(-1, "kwargs").known())
	a.perhaps(func() { a.apply(c.arg(1, "target function").known(), inner) })
	return value{}
}

// makesPromise runs a promise's function. The promise stands for its value.
func makesPromise(a *analysis, c *call) value {
	v := nothing
	resolve := a.newNative(func(inner *call) value {
		v = join(v, inner.arg(0, "").given(a.facts))
		return none
	})
	a.perhaps(func() { a.apply(c.arg(0, "").known(), c.with(resolve, value{})) })
	return v.known()
}
