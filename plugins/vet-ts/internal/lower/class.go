package lower

import (
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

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
