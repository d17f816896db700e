package flow

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A sink looks at a call of the function name.
type sink func(a *analysis, name string, c *call)

// takes returns the sink of a function whose argument can do one kind of harm.
func takes(h *harm, at int, keywords string) sink {
	return func(a *analysis, name string, c *call) { a.report(h, name, c, c.arg(at, keywords)) }
}

func opensPath(a *analysis, name string, c *call) {
	a.reportPath(name, c, c.arg(0, "file path name filename filepath filepath_or_buffer pathname top fp"))
}

func opensTwoPaths(a *analysis, name string, c *call) {
	a.reportPath(name, c, join(c.arg(0, "src"), c.arg(1, "dst")))
}

func (a *analysis) reportPath(name string, c *call, v value) { a.report(pathHarm, name, c, v.bare()) }

// setting returns a keyword argument or a member of an object of options.
func (a *analysis) setting(c *call, name string) value {
	v := c.arg(-1, name)
	for _, arg := range c.args {
		if !a.python() && arg.has(recordRef) {
			v = join(v, a.ownMember(arg, name))
		}
	}
	return v
}

// requestsURL is a call that takes a URL, or an object with one.
func requestsURL(a *analysis, name string, c *call) {
	at := 0
	if a.python() && among(c.name, "request stream build_request") {
		at = 1
	}
	target := c.arg(at, "url fullurl uri")
	v := target.bare()
	for key := range strings.SplitSeq("url uri hostname host origin", " ") {
		if target.has(recordRef) {
			v = join(v, a.ownMember(target, key).bare())
		}
	}
	if !a.python() && len(v.atoms) > 0 && len(v.atoms[0].origin.parts) > 0 && !v.atoms[0].origin.cut && v.atoms[0].origin.parts["url"] != nil {
		v = v.part("url") // the client's own object of options
	}
	a.report(hostHarm, name, c, v.given(a.facts))
	setsBaseURL(a, name, c)
}

func setsBaseURL(a *analysis, name string, c *call) {
	for key := range strings.SplitSeq("base_url baseURL baseUrl prefixUrl", " ") {
		a.report(hostHarm, name, c, a.setting(c, key))
	}
}

func runsSQL(a *analysis, name string, c *call) {
	v := c.arg(0, "sql query statement operation text Sql QueryString")
	if v.has(recordRef) {
		v = join(a.ownMember(v, "text"), a.ownMember(v, "sql"))
	}
	a.report(sqlHarm, name, c, v)
}

func loadsYAML(a *analysis, name string, c *call) {
	loader := join(c.arg(1, "Loader"), a.setting(c, "schema"))
	named := func(list string) bool {
		return slices.ContainsFunc(loader.refs, func(r *ref) bool {
			return r.kind == externalRef && mentions(r.name, list) || r.kind == classRef && mentions(r.class.node.Text, list) ||
				r.kind == classRef && slices.ContainsFunc(r.class.outside, func(base *ref) bool { return mentions(base.last, list) })
		})
	}
	if a.python() && (named("unsafe") || !named("safe baseloader")) || !a.python() && named("full extend") {
		a.report(deserHarm, name, c, c.arg(0, "stream"))
	}
}

// onlyWith returns a sink that needs a setting to be on.
func onlyWith(setting string, s sink) sink {
	return func(a *analysis, name string, c *call) {
		if a.setting(c, setting).enabled() {
			s(a, name, c)
		}
	}
}

// makesFunction is JavaScript's Function, all of whose arguments are code.
func makesFunction(a *analysis, name string, c *call) { a.report(codeHarm, name, c, joinAll(c.args)) }

// familySink looks at a call of a library's object, such as a connection.
func (a *analysis) familySink(r *ref, c *call) {
	switch {
	case c.node.Has(tree.Tagged) || a.run == nil:
	case r.family == database && among(r.last, sqlMethods+" "+otherSQLMethods) && !strings.HasSuffix(r.name, "()"):
		if !a.python() || !among(r.last, "get run all") {
			runsSQL(a, c.methodName(), c)
		}
	case r.family == httpClient && (among(r.last, httpMethods) || r.steps == 0 || !a.python() && strings.HasSuffix(r.name, "()")):
		requestsURL(a, r.name, c)
	case r.family == httpClient && among(r.last, httpMakers):
		setsBaseURL(a, r.name, c)
	case r.family == gitLibrary && strings.HasSuffix(r.name, ".index.add"):
		a.reportPath("index.add", c, a.contents(c.arg(0, "items")))
	case r.family == gitLibrary && (!a.python() || strings.Contains(r.name, ".git.") || strings.Contains(r.name, "Git().") || among(r.last, "clone_from fetch pull push")):
		a.runsGit("git "+r.last, c)
	}
}

// guessSink looks at a method of something whose type is not known.
func (a *analysis) guessSink(c *call) {
	first := c.arg(0, "sql query url Sql QueryString")
	if a.run == nil || c.node.Has(tree.Tagged) || len(a.share(c).atoms) == 0 {
		return
	}
	receiver := strings.ToLower(strings.Trim(c.receiverName(), "_#"))
	text := join(first, join(a.ownMember(first, "text"), a.ownMember(first, "sql")).known()).text
	switch {
	case among(c.name, sqlMethods+" "+otherSQLMethods) && (looksLikeSQL(first.text) || looksLikeSQL(text)),
		among(c.name, sqlMethods) && isDatabaseName(receiver), among(c.name, rawSQLMethods):
		runsSQL(a, c.methodName(), c)
	case among(c.name, httpMethods) && mentions(receiver, "session http client axios") && looksLikeURL(first, c):
		requestsURL(a, c.methodName(), c)
	case receiver == "git":
		a.runsGit("git "+c.name, c)
	case c.name == "goto" && mentions(receiver, "page"):
		a.report(browserHarm, "page.goto", c, first)
	case among(c.name, saveMethods) && (c.name != "save" || a.python() && mentions(c.node.Kid(1).LastName(), "path file out dest target")):
		a.reportPath(c.name, c, first)
	case a.python() && among(c.name, "glob rglob"):
		a.reportPath("Path."+c.name, c, first)
	}
}

func isDatabaseName(name string) bool {
	return among(name, "cur c con cx tx trx pg knex") || mentions(name, "cursor conn pool database sql") || strings.HasSuffix(name, "db")
}

var sqlSpacer = strings.NewReplacer("(", " ", trustedGap, " x ", clientGap, " x ")

func looksLikeSQL(text string) bool {
	all := words(strings.ToUpper(sqlSpacer.Replace(text)))
	if len(all) > 0 && all[0] == "X" {
		all = all[1:]
	}
	has := func(word string) bool { return slices.Contains(all, word) }
	switch {
	case len(all) < 2:
		return false
	case among(all[0], "PRAGMA EXPLAIN TRUNCATE DESCRIBE"):
		return true
	}
	return among(all[0], "SELECT WITH DELETE SHOW") && has("FROM") || all[0] == "INSERT" && has("INTO") || all[0] == "UPDATE" && has("SET") ||
		among(all[0], "CREATE DROP ALTER") && (has("TABLE") || has("INDEX") || has("DATABASE") || has("VIEW"))
}

func looksLikeURL(v value, c *call) bool {
	return strings.HasPrefix(v.text, "http") || mentions(c.node.Kid(1).LastName(), "url uri") || c.arg(-1, "url").form != unset ||
		slices.ContainsFunc(v.atoms, func(t atom) bool { return mentions(t.origin.whole().name, "url") })
}
