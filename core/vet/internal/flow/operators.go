package flow

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func (a *analysis) evalUnary(n *tree.Node) value {
	v := a.eval(n.Kid(0))
	switch n.Text {
	case "!":
		return tested(v.truth().not())
	case "typeof":
		return v.part(typeCut).without(anyRisk)
	case "void":
		return none
	case "-":
		if v.form == constant {
			return value{form: constant, text: "-" + v.text}
		}
	}
	return value{}
}

func (a *analysis) evalBinary(n *tree.Node) value {
	v, settings := a.condition(n.Kid(0))
	for _, next := range n.From(1) {
		switch n.Text {
		case "&&", "||", "??":
			v, settings = a.shortCircuit(n.Text, v, settings, next)
		default:
			v = a.operate(n.Text, v, a.eval(next))
		}
	}
	return v
}

// shortCircuit evaluates "left op next". settings says that the client has no
// say in left.
func (a *analysis) shortCircuit(op string, left value, settings bool, next *tree.Node) (value, bool) {
	var (
		right         value
		rightSettings bool
	)
	l := left.truth()
	if op != "&&" {
		l = l.not()
	}
	p := a.explore(l.yes, func() { right, rightSettings = a.condition(next) })
	a.merge(false, p, path{facts: l.no.plain()})
	r := right.truth()
	if op != "&&" {
		r = r.not()
	}
	if settings {
		l.no = l.no.and(bySetting)
	}
	t := test{no: l.no, neverYes: true}.or(test{yes: p.facts.and(r.yes), no: p.facts.and(r.no), neverYes: r.neverYes, neverNo: r.neverNo})
	v := right
	if op != "&&" {
		t, v = t.not(), join(left, right)
	}
	if v.form == constant || v.form == object || v.form == null {
		v.form = unknown
	}
	v.test, v.switchable = &t, op == "&&" && (settings || left.switchable)
	return v, settings && rightSettings
}

// operate applies an operator that evaluates both sides.
func (a *analysis) operate(op string, left, right value) value {
	switch op {
	case ",":
		return right
	case "+":
		if left.has(listRef) || right.has(listRef) && !left.isText() {
			return a.newList(append(a.spreadOut(left), a.spreadOut(right)...)...)
		}
		if left.form == constant && !right.isText() {
			return right.bare()
		}
		return concat(a.contents(left), a.contents(right))
	case "%":
		if a.python() {
			return a.formatPercent(left, right)
		}
	case "/":
		if a.python() {
			return joinPath([]value{left, right}, true)
		}
	case "|":
		if a.python() { // of types, dicts or sets
			return join(left, right)
		}
	case "in", "not in":
		t := a.contains(right, left)
		if strings.HasPrefix(op, "not") {
			t = t.not()
		}
		return tested(t)
	case "==", "!=", "<", ">", "<=", ">=":
		if op == "<=" && left.has(listRef) { // of sets
			return tested(a.contains(right, a.element(left)))
		}
		a.noteComparison(left)
		a.noteComparison(right)
		return tested(compare(op, left, right))
	}
	return value{}
}
