package tree

import (
	"strconv"
	"strings"
)

var kindNames = [kinds]string{
	"Other", "Block", "Func", "Param", "Class", "Assign", "Default", "If", "Switch", "Case", "Each", "While", "Try",
	"Catch", "Return", "Throw", "Break", "Continue", "Outer", "Export", "ImportAll", "Import", "Name", "String",
	"Number", "Const", "Regex", "Template", "Member", "Index", "Call", "Keyword", "Spread", "List", "Object", "Pair",
	"Binary", "Unary", "Choice", "Comprehension", "Yield",
}

var flagNames = [...]string{
	"declared", "hoisted", "inline", "arrow", "static", "getter", "rest", "keys", "field", "new", "tagged",
}

func (k Kind) String() string {
	if k >= kinds {
		return "Kind" + strconv.Itoa(int(k))
	}
	return kindNames[k]
}

// String spells a tree on one line, for tests: (Call:new Pool "x"). Nil is "_".
func (n *Node) String() string {
	switch {
	case n == nil:
		return "_"
	case n.Kind == Name || n.Kind == Number || n.Kind == Const:
		return n.Text
	case n.Kind == String:
		return strconv.Quote(n.Text)
	}
	words := []string{n.Kind.String()}
	for bit, name := range flagNames {
		if n.Has(1 << bit) {
			words[0] += ":" + name
		}
	}
	if n.Text != "" {
		words = append(words, n.Text)
	}
	for _, kid := range n.Kids {
		words = append(words, kid.String())
	}
	return "(" + strings.Join(words, " ") + ")"
}
