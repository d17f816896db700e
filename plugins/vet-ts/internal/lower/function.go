package lower

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// function lowers any function or method, and leaves it undeclared.
func (l *lowerer) function(n syntax.Node) *tree.Node {
	at, decorators := undecorated(n), l.decorators(nil, n)
	params := make([]*tree.Node, 0, 8)
	params = add(params, l.lower(n.Field("parameter"), (*lowerer).parameter))
	for param := range n.Field("parameters").Parts() {
		params = add(params, l.lower(param, (*lowerer).parameter))
		if others := l.decorators(nil, param); others != nil {
			decorators = append(decorators, l.node(tree.Other, param, others...))
		}
	}
	var block *tree.Node
	if body := n.Field("body"); body.Type() == "statement_block" {
		block = l.body(n, "body")
	} else {
		block = l.asBlock(n, l.node(tree.Return, body, l.value(n, body)))
	}
	name, _ := memberName(n.Field("name"))
	f := l.named(tree.Func, name, at, l.node(tree.List, at, params...), block,
		l.listOrNil(n, decorators), l.annotation(n.Field("return_type")))
	f.EndLine = n.EndLine()
	f.Flags = flagIf(n.Type() == "arrow_function", tree.Arrow) | modifiers(n)
	return f
}

func (l *lowerer) parameter(n syntax.Node) *tree.Node {
	target, value := n, syntax.Node{}
	var flags tree.Flags
	var annotation *tree.Node
	switch n.Type() {
	case "required_parameter", "optional_parameter":
		target, value, annotation = n.Field("pattern"), n.Field("value"), l.annotation(n.Field("type"))
		flags = flagIf(n.Child("accessibility_modifier").Exists() || n.Child("override_modifier").Exists() ||
			n.Has("readonly"), tree.Field)
	case "assignment_pattern":
		target, value = n.Field("left"), n.Field("right")
	}
	switch target.Type() {
	case "this": // only declares a type, and takes no argument
		return nil
	case "rest_pattern":
		target, flags = target.First(), flags|tree.Rest
	}
	return flagged(flags, l.node(tree.Param, n, l.value(n, target), annotation, l.optional(value)))
}

// annotation returns the Name or Member of a type, or nil if it has none.
func (l *lowerer) annotation(n syntax.Node) *tree.Node { return l.lower(n, (*lowerer).typeName) }

func (l *lowerer) typeName(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "generic_type":
		if n.First().Text() == "Promise" { // await is dropped too
			return l.annotation(n.Last().First())
		}
		return l.annotation(n.First())
	case "type_annotation", "parenthesized_type":
		return l.annotation(n.First())
	case "type_identifier", "predefined_type":
		return l.name(n)
	case "nested_type_identifier":
		if strings.HasPrefix(n.Text(), "import(") { // which was masked as a name
			return nil
		}
		return l.named(tree.Member, n.Last().Text(), n, l.value(n, n.First()))
	case "union_type":
		switch first, last := n.First(), n.Last(); {
		case first == last || isNothing(last):
			return l.annotation(first)
		case isNothing(first):
			return l.annotation(last)
		}
	}
	return nil
}

// isNothing reports whether a type is null, undefined or a union of them.
func isNothing(n syntax.Node) bool {
	for part := range n.Descendants() {
		switch part.Type() {
		case "union_type", "literal_type", "null", "undefined", syntax.Token, "comment":
		default:
			return false
		}
	}
	return true
}
