package lower

import (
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
	case "type_annotation", "parenthesized_type", "generic_type":
		return l.annotation(n.First())
	case "type_identifier", "predefined_type":
		return l.name(n)
	case "nested_type_identifier":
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

func (l *lowerer) class(n syntax.Node) *tree.Node {
	decorators := l.decorators(nil, n)
	base := n.Child("class_heritage").First()
	if base.Type() == "extends_clause" {
		base = base.Field("value")
	}
	at := undecorated(n)
	return l.named(tree.Class, unescape(n.Field("name").Text()), at,
		l.node(tree.List, at, l.optional(base)), l.members(n.Field("body")), l.listOrNil(n, decorators))
}

func (l *lowerer) members(body syntax.Node) *tree.Node {
	var members, decorators []*tree.Node
	for n := range body.Parts() {
		var member *tree.Node
		switch n.Type() {
		case "decorator": // TypeScript's grammar puts those of a method before it
			decorators = append(decorators, l.value(body, n))
			continue
		case "method_definition":
			member = flagged(flagIf(!n.Has("set"), tree.Declared), l.value(body, n))
			member, decorators = l.decorate(member, n, decorators), nil
		case "field_definition", "public_field_definition":
			member, decorators = l.classField(n), l.decorators(decorators, n)
		case "class_static_block":
			member = flagged(tree.Static, l.node(tree.Other, n, l.body(n, "body")))
		}
		// What has no place in the member is still evaluated.
		if _, plain := memberName(keyOf(n)); !plain {
			decorators = append(decorators, l.value(n, keyOf(n)))
		}
		if len(decorators) > 0 {
			members, decorators = append(members, l.node(tree.Other, n, decorators...)), nil
		}
		members = add(members, member)
	}
	return l.node(tree.Block, body, append(members, decorators...)...)
}

func (l *lowerer) classField(n syntax.Node) *tree.Node {
	key := keyOf(n)
	name, _ := memberName(key)
	field := l.node(tree.Assign, key, l.named(tree.Name, name, key), l.optional(n.Field("value")), l.annotation(n.Field("type")))
	return flagged(modifiers(n), field)
}

func keyOf(member syntax.Node) syntax.Node {
	if member.Type() == "field_definition" {
		return member.Field("property")
	}
	return member.Field("name")
}

// memberName returns the name of a key. One that has to be computed is not plain,
// and gets a name that no other member has, such as "[Symbol.iterator]".
func memberName(key syntax.Node) (name string, plain bool) {
	if key.Type() != "computed_property_name" {
		return spelling(key), true
	}
	if inner := key.First(); inner.Type() == "string" {
		return spelling(inner), true
	}
	const longest = 80
	if len(key.Text()) > longest {
		return "[computed]", false
	}
	return key.Text(), false
}

func modifiers(member syntax.Node) (flags tree.Flags) {
	for child := range member.Children() {
		if text := child.Text(); child.Type() == syntax.Token && text != "" {
			// "static get" and a line break are one token.
			flags |= flagIf(text[0] == 's' && text != "set", tree.Static) |
				flagIf(text == "get" || len(text) > len("static get"), tree.Getter)
		}
	}
	return flags
}

// undecorated returns the first child of n that is no decorator or comment.
func undecorated(n syntax.Node) syntax.Node {
	for child := range n.Children() {
		if child.Type() != "decorator" && child.Type() != "comment" {
			return child
		}
	}
	return n
}

// decorators appends those among the children of n.
func (l *lowerer) decorators(nodes []*tree.Node, n syntax.Node) []*tree.Node {
	for child := range n.Children() {
		if child.Type() == "decorator" {
			nodes = append(nodes, l.value(n, child))
		}
	}
	return nodes
}

// decorate puts decorators before those that a Func or Class has.
func (l *lowerer) decorate(target *tree.Node, at syntax.Node, decorators []*tree.Node) *tree.Node {
	if len(decorators) == 0 {
		return target
	}
	if !target.Is(tree.Func) && !target.Is(tree.Class) {
		return l.group(at, add(decorators, target))
	}
	list := l.node(tree.List, at, append(decorators, target.Kid(2).From(0)...)...)
	target.Kids = append([]*tree.Node{target.Kid(0), target.Kid(1), list}, target.From(3)...)
	return target
}

func (l *lowerer) listOrNil(at syntax.Node, items []*tree.Node) *tree.Node {
	if len(items) == 0 {
		return nil
	}
	return l.node(tree.List, at, items...)
}
