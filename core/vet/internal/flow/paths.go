package flow

import "strings"

// separator is the text of os.sep and path.sep. It differs from "/" because a
// test against it is meant for a folder, not for the root.
const separator = trustedGap + trustedGap + "/"

// joinPath joins the parts of a path. If restarts is true, one that is absolute
// drops those before it.
func joinPath(parts []value, restarts bool) value {
	if len(parts) == 0 {
		return value{}
	}
	v := parts[0]
	for _, part := range parts[1:] {
		before := concat(v, literal("/"))
		v = concat(before, part)
		if restarts {
			v.atoms = joinAtoms(before.atoms, part.without(option|host).atoms)
		}
	}
	v.refs = nil
	return v.changed(func(t *atom) { t.marks &^= resolved | parsedURL })
}

// resolvePath returns a path with no ".." inside it, and no separator at its end.
func resolvePath(v value) value {
	if v = v.marked(resolved); v.isText() {
		v.form, v.text = partial, strings.TrimRight(v.text, `/\`)+trustedGap
	}
	return v
}

// The behaviours of functions on paths and URLs.

func pythonJoin(a *analysis, c *call) value { return joinPath(a.texts(c), true) }

func pythonPath(a *analysis, c *call) value {
	parts := a.texts(c)
	if len(parts) == 1 {
		return parts[0].marked(pathObject)
	}
	return joinPath(parts, true).marked(pathObject)
}

func nodeJoin(a *analysis, c *call) value { return joinPath(a.texts(c), false).marked(resolved) }

func resolves(a *analysis, c *call) value {
	return resolvePath(joinPath(a.texts(c)[:min(len(c.args), 8)], true)).without(option)
}

func normalises(_ *analysis, c *call) value { return c.arg(0, "path").known().marked(resolved) }

func baseName(_ *analysis, c *call) value {
	return c.arg(0, "p").cut("base").without(escape).unmarked()
}

func folderName(_ *analysis, c *call) value {
	v := c.arg(0, "p")
	return v.bare().changed(func(t *atom) { t.origin = t.origin.part(folderCut) })
}

func commonPath(a *analysis, c *call) value {
	return folderName(a, c.with(a.element(c.arg(0, "paths"))))
}

// relativePath is the way between two paths, of which one should be trusted.
func relativePath(a *analysis, c *call) value {
	base, target := c.arg(0, "path"), c.arg(1, "start")
	if a.python() {
		base, target = target, base
	}
	if base.risk() != 0 {
		return a.share(c).cut("relative")
	}
	return target.cut("relative").without(absolute).marked(relative)
}

func isAbsolute(_ *analysis, c *call) value { return tested(test{no: c.arg(0, "s").proves(absolute)}) }

func parsesURL(a *analysis, c *call) value {
	v := c.arg(0, "url").known()
	if base := c.arg(1, ""); base.form != unset && !a.python() {
		v = joinURL(base, v)
	}
	return value{atoms: v.atoms, form: v.form, text: v.text}.marked(parsedURL)
}

func joinsURL(_ *analysis, c *call) value { return joinURL(c.arg(0, "base"), c.arg(1, "url")) }

// joinURL resolves a reference against a base. A whole URL replaces the base.
func joinURL(base, reference value) value {
	text := reference.text
	if before, _, found := strings.Cut(text, clientGap); found && before != "" && !strings.Contains(before, "//") {
		reference = reference.without(host)
	}
	return value{atoms: joinAtoms(base.atoms, reference.atoms), form: partial, text: base.spelling() + "/" + trustedGap}
}

// texts returns c's positional arguments as text.
func (a *analysis) texts(c *call) []value {
	parts := c.withRest(c.args)
	for i, part := range parts {
		parts[i] = a.contents(part)
	}
	return parts
}
