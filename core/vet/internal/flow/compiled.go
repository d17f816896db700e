package flow

import "strings"

// compilerHelper stands in for what tsc, esbuild and Babel add to their output.
func (a *analysis) compilerHelper(c *call) (v value, ok bool) {
	if a.python() || c.name != "require" && !strings.HasPrefix(c.name, "_") {
		return v, false
	}
	first, second := c.arg(0, "").known(), c.arg(1, "").known()
	switch strings.TrimRight(c.name, "0123456789$") {
	case "require", "__require":
		return a.importModule(first.text), first.form == exact
	case "__importDefault", "__importStar", "__toESM", "__toCommonJS", "_interopRequireDefault", "_interopRequireWildcard", "__name":
		return first, true
	case "__exportStar":
		a.scope.module.stars = append(a.scope.module.stars, first)
	case "__export":
		for _, getters := range second.refs {
			for name, s := range getters.fields.all {
				a.defineGetter(first, name, s.value)
			}
		}
	case "__awaiter", "__async":
		body := c.with()
		body.self, body.bound, body.awaits = first, true, true
		return a.apply(c.arg(len(c.args)-1, "").known(), body), true
	case "__decorate", "__decorateClass":
		method := a.index(second, c.arg(2, ""))
		for _, decorator := range a.elementsOf(first, false) {
			if method.has(boundRef) || method.has(functionRef) {
				a.applyDecorator(decorator, c.node, second, c.arg(2, ""), unbind(method))
			}
		}
		return second, true
	default:
		return v, false
	}
	return v, true
}

func (a *analysis) defineGetter(owner value, name string, getter value) {
	if f := getter.only(functionRef); f != nil {
		f.getter = true
	} else if b := getter.only(boundRef); b != nil && b.target.kind == functionRef {
		b.target.getter, getter = true, b.target.value()
	}
	for _, r := range owner.refs {
		if r.kind <= classRef {
			a.write(r.field(name), getter)
		}
	}
}
