package lower

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// expression lowers an expression or a pattern.
func (l *lowerer) expression(n syntax.Node) *tree.Node {
	switch n = unwrap(n); n.Type() {
	case "":
		return nil
	case "identifier", "this", "super", "import", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return l.name(n)
	case "member_expression", "nested_identifier":
		return l.named(tree.Member, unescape(n.Last().Text()), n, l.value(n, n.First()))
	case "subscript_expression":
		return l.node(tree.Index, n, l.field(n, "object"), l.field(n, "index"))
	case "call_expression":
		return l.call(n, n.Field("function"))
	case "new_expression":
		return l.call(n, n.Field("constructor"))
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return l.function(n)
	case "class":
		return l.class(n)
	case "array", "array_pattern":
		return l.array(n)
	case "object", "object_pattern":
		return l.collect(tree.Object, n, (*lowerer).property)
	case "spread_element", "rest_pattern":
		return l.node(tree.Spread, n, l.value(n, n.First()))
	case "assignment_pattern", "object_assignment_pattern":
		return l.node(tree.Default, n, l.field(n, "left"), l.field(n, "right"))
	case "meta_property":
		object, member, _ := strings.Cut(n.Text(), ".")
		return l.named(tree.Member, strings.TrimSpace(member), n, l.named(tree.Name, strings.TrimSpace(object), n))
	}
	return l.operation(n)
}

func (l *lowerer) operation(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "assignment_expression", "augmented_assignment_expression":
		operator := strings.TrimSuffix(n.Field("operator").Text(), "=")
		assign := l.named(tree.Assign, operator, n, l.field(n, "left"), l.field(n, "right"))
		return flagged(flagIf(n.Has("using"), tree.Declared), assign)
	case "binary_expression":
		return l.binary(n)
	case "sequence_expression":
		sequence := l.collect(tree.Binary, n, (*lowerer).expression)
		sequence.Text = ","
		return sequence
	case "unary_expression", "update_expression":
		return l.named(tree.Unary, n.Field("operator").Text(), n, l.field(n, "argument"))
	case "ternary_expression":
		return l.node(tree.Choice, n, l.field(n, "condition"), l.field(n, "consequence"), l.field(n, "alternative"))
	case "yield_expression":
		if n.Has("*") {
			return l.node(tree.Yield, n, l.node(tree.Spread, n, l.value(n, n.First())))
		}
		return l.node(tree.Yield, n, l.optional(n.First()))
	case "jsx_element", "jsx_self_closing_element":
		return l.node(tree.Other, n, l.markup(nil, n)...)
	}
	if literal := l.literal(n); literal != nil || n.IsType() {
		return literal
	}
	return l.collect(tree.Other, n, (*lowerer).statement)
}

// unwrap returns the expression within whatever leaves its value as it is.
func unwrap(n syntax.Node) syntax.Node {
	for {
		switch n.Type() {
		case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression",
			"instantiation_expression", "computed_property_name", "template_substitution", "jsx_expression", "decorator":
			n = n.First()
		case "type_assertion":
			n = n.Last()
		default:
			return n
		}
	}
}

func (l *lowerer) name(n syntax.Node) *tree.Node { return l.named(tree.Name, unescape(n.Text()), n) }

// binary follows a chain of one operator without recursion.
func (l *lowerer) binary(n syntax.Node) *tree.Node {
	operator := n.Field("operator").Text()
	operands := make([]*tree.Node, 0, 8)
	left := n
	for ; left.Type() == "binary_expression" && left.Field("operator").Text() == operator; left = unwrap(left.Field("left")) {
		operands = append(operands, l.field(left, "right"))
	}
	operands = append(operands, l.value(n, left))
	slices.Reverse(operands)
	if operator == "===" || operator == "!==" {
		operator = operator[:2]
	}
	return l.named(tree.Binary, operator, n, operands...)
}

// array keeps the holes of a pattern as nil, and those of a value as null.
func (l *lowerer) array(n syntax.Node) *tree.Node {
	items, filled := make([]*tree.Node, 0, 8), false
	for child := range n.Children() {
		switch {
		case child.IsPart():
			items, filled = append(items, l.value(n, child)), true
		case child.Text() != ",":
		case filled:
			filled = false
		case n.Type() == "array_pattern":
			items = append(items, nil)
		default:
			items = append(items, l.named(tree.Const, "null", child))
		}
	}
	return l.node(tree.List, n, items...)
}

func (l *lowerer) property(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "pair", "pair_pattern":
		return l.node(tree.Pair, n, l.field(n, "key"), l.field(n, "value"))
	case "method_definition":
		return l.node(tree.Pair, n, l.field(n, "name"), l.function(n))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return l.node(tree.Pair, n, l.key(n), l.name(n))
	case "object_assignment_pattern":
		return l.node(tree.Pair, n, l.key(n.Field("left")), l.expression(n))
	}
	return l.expression(n)
}

func (l *lowerer) key(n syntax.Node) *tree.Node { return l.named(tree.String, unescape(n.Text()), n) }

// markup appends the expressions in a JSX element: its components, the values of
// its attributes, and its children.
func (l *lowerer) markup(nodes []*tree.Node, n syntax.Node) []*tree.Node {
	for part := range n.Parts() {
		switch part.Type() {
		case "jsx_opening_element", "jsx_attribute":
			nodes = l.markup(nodes, part)
		case "jsx_closing_element", "jsx_text", "html_character_reference", "property_identifier", "jsx_namespace_name":
		case "identifier":
			if tag := part.Text(); tag < "a" || tag >= "{" { // not one of HTML's
				nodes = append(nodes, l.name(part))
			}
		case "string": // in which a backslash is no escape
			nodes = append(nodes, l.named(tree.String, unquoted(part), part))
		default:
			nodes = add(nodes, l.lower(part, (*lowerer).expression))
		}
	}
	return nodes
}
