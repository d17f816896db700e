package syntax

import "strings"

// IsType reports whether n is syntax of types alone, in which nothing runs.
func (n Node) IsType() bool {
	switch typ := n.Type(); typ {
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "implements_clause",
		"type_arguments", "type_parameters", "type_query":
		return true
	default:
		return strings.HasSuffix(typ, "_annotation") || strings.HasSuffix(typ, "_signature") || strings.HasSuffix(typ, "_type")
	}
}

// IsCode reports whether n is a call or a function, which no type has.
func (n Node) IsCode() bool {
	switch n.Type() {
	case "call_expression":
		return n.First().Type() != "import"
	case "new_expression", "arrow_function", "function_expression", "function_declaration":
		return true
	}
	return false
}

// Faults calls visit for each place in n where code may be lost to a syntax error:
// an outermost Error, a node that is or lacks a missing token, or a type whose
// damage may reach into code. It does not enter the nodes for which done holds.
func (n Node) Faults(done func(Node) bool, visit func(Node)) {
	n.Walk(func(n Node) bool {
		switch {
		case !n.Damaged() || done(n):
		case n.IsType():
			if !n.holdsOnlyTypes() {
				visit(n)
			}
		case n.Type() == Error || !n.hasDamagedChild():
			visit(n)
		default:
			return true
		}
		return false
	})
}

func (n Node) hasDamagedChild() bool {
	for child := range n.Children() {
		if child.Damaged() {
			return true
		}
	}
	return false
}

// holdsOnlyTypes reports whether a damaged type has swallowed no code: its brackets
// match, and no error outside them has room for a call.
func (n Node) holdsOnlyTypes() bool {
	depth, checked := 0, 0
	for part := range n.Descendants() {
		switch part.Type() {
		case Token:
			switch part.Text() {
			case "(", "[", "{", "${", "{|":
				depth++
			case ")", "]", "}", "|}":
				depth--
			}
		case Error:
			if depth == 0 && part.start() >= checked {
				if checked = part.stop(); strings.ContainsAny(part.Text(), "(`=") {
					return false
				}
			}
		}
		if depth < 0 || part.IsCode() {
			return false
		}
	}
	return depth == 0
}

// harm measures the faults in a tree, mainly by their size.
func (n Node) harm() (total int) {
	n.Faults(func(Node) bool { return false }, func(fault Node) { total += 1 + fault.stop() - fault.start() })
	return total
}
