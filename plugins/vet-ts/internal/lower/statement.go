package lower

import (
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

func (l *lowerer) statement(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "expression_statement":
		if typ := n.First().Type(); typ == "function_expression" || typ == "class" { // a damaged declaration
			return flagged(tree.Declared, l.value(n, n.First()))
		}
		return l.optional(n.First())
	case "lexical_declaration", "variable_declaration":
		return l.variables(n)
	case "statement_block":
		return l.block(n)
	case "if_statement":
		return l.branch(n)
	case "switch_statement":
		kids := []*tree.Node{l.field(n, "value")}
		return l.node(tree.Switch, n, l.parts(kids, n.Field("body"), (*lowerer).switchCase)...)
	case "for_statement":
		return l.countedLoop(n)
	case "for_in_statement":
		return l.eachLoop(n)
	case "while_statement", "do_statement":
		return l.node(tree.While, n, l.field(n, "condition"), l.body(n, "body"))
	case "try_statement":
		return l.try(n)
	case "labeled_statement":
		return l.labelled(n)
	case "return_statement":
		return l.node(tree.Return, n, l.optional(n.First()))
	case "throw_statement":
		return l.node(tree.Throw, n, l.optional(n.First()))
	case "break_statement":
		return l.node(tree.Break, n)
	case "continue_statement":
		return l.node(tree.Continue, n)
	case "empty_statement", "debugger_statement", syntax.Token:
		return nil
	}
	return l.declaration(n)
}

func (l *lowerer) declaration(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "function_declaration", "generator_function_declaration":
		return flagged(tree.Declared, l.function(n))
	case "class_declaration", "abstract_class_declaration":
		return flagged(tree.Declared, l.class(n))
	case "enum_declaration":
		return l.declare(n, l.name(n.Field("name")), l.collect(tree.Object, n.Field("body"), (*lowerer).enumMember))
	case "module", "internal_module":
		return l.namespaceBlock(n)
	case "import_alias":
		return l.declare(n, l.name(n.First()), l.value(n, n.Last()))
	case "import_statement":
		return l.group(n, l.imports(n))
	case "export_statement":
		return l.group(n, l.exports(n))
	}
	return l.expression(n)
}

func (l *lowerer) declare(at syntax.Node, target, value *tree.Node) *tree.Node {
	return flagged(tree.Declared, l.node(tree.Assign, at, target, value))
}

// group makes one statement of any number.
func (l *lowerer) group(at syntax.Node, statements []*tree.Node) *tree.Node {
	switch len(statements) {
	case 0:
		return nil
	case 1:
		return statements[0]
	}
	return flagged(tree.Inline, l.node(tree.Block, at, statements...))
}

func (l *lowerer) block(n syntax.Node) *tree.Node {
	statements := make([]*tree.Node, 0, 8)
	for child := range n.Children() {
		switch {
		case child.Type() == "import_statement":
			statements = append(statements, l.imports(child)...)
		case child.Type() == "export_statement" && l.depth == 0:
			statements = append(statements, l.exports(child)...)
		case child.IsPart() && child.Role() != "value": // which is what selects a case
			statements = add(statements, l.optional(child))
		}
		statements = l.salvage(statements, child)
	}
	return l.node(tree.Block, n, statements...)
}

func (l *lowerer) inline(n syntax.Node) *tree.Node { return l.group(n, l.block(n).Kids) }

// body lowers the child that has a role to a Block, with or without braces.
func (l *lowerer) body(n syntax.Node, role string) *tree.Node {
	return l.asBlock(n, l.optional(n.Field(role)))
}

func (l *lowerer) asBlock(at syntax.Node, statement *tree.Node) *tree.Node {
	if statement.Is(tree.Block) {
		return statement
	}
	block := l.node(tree.Block, at, statement)
	if statement != nil {
		block.Line = statement.Line
	}
	return block
}

func (l *lowerer) variables(n syntax.Node) *tree.Node {
	flags := tree.Declared | flagIf(n.Type() == "variable_declaration", tree.Hoisted)
	assigns := l.parts(make([]*tree.Node, 0, 4), n, (*lowerer).variable)
	for _, assign := range assigns {
		assign.Flags = flags
	}
	return l.group(n, assigns)
}

func (l *lowerer) variable(n syntax.Node) *tree.Node {
	return l.node(tree.Assign, n, l.field(n, "name"), l.optional(n.Field("value")), l.annotation(n.Field("type")))
}

func (l *lowerer) branch(n syntax.Node) *tree.Node {
	condition, then := l.field(n, "condition"), l.body(n, "consequence")
	otherwise := l.optional(n.Field("alternative").First())
	if otherwise != nil && !otherwise.Is(tree.If) {
		otherwise = l.asBlock(n, otherwise)
	}
	return l.node(tree.If, n, condition, then, otherwise)
}

func (l *lowerer) switchCase(n syntax.Node) *tree.Node {
	// All the cases of a switch are one scope.
	return l.node(tree.Case, n, l.node(tree.List, n, l.optional(n.Field("value"))), flagged(tree.Inline, l.block(n)))
}

func (l *lowerer) countedLoop(n syntax.Node) *tree.Node {
	start, condition := l.optional(n.Field("initializer")), l.optional(n.Field("condition"))
	step, body := l.optional(n.Field("increment")), l.body(n, "body")
	body.Kids = add(body.Kids, step)
	return l.node(tree.Block, n, append(add(nil, start), l.node(tree.While, n, condition, body))...)
}

func (l *lowerer) eachLoop(n syntax.Node) *tree.Node {
	kind := n.Field("kind")
	flags := flagIf(kind.Exists(), tree.Declared) | flagIf(kind.Text() == "var", tree.Hoisted) |
		flagIf(n.Field("operator").Text() == "in", tree.Keys)
	start := l.optional(n.Field("value")) // of the old "for (var k = start in o)"
	each := l.node(tree.Each, n, l.field(n, "left"), l.field(n, "right"), l.body(n, "body"))
	return l.group(n, append(add(nil, start), flagged(flags, each)))
}

func (l *lowerer) try(n syntax.Node) *tree.Node {
	body := l.body(n, "body")
	var catch, finally *tree.Node
	if handler := n.Field("handler"); handler.Exists() {
		catch = l.node(tree.Catch, handler, l.optional(handler.Field("parameter")), l.body(handler, "body"))
		catch.EndLine = handler.EndLine()
	}
	if finalizer := n.Field("finalizer"); finalizer.Exists() {
		finally = l.body(finalizer, "body")
	}
	return l.node(tree.Try, n, body, finally, catch)
}

// labelled makes a loop of one round of a labelled block, for a Break in it to leave.
func (l *lowerer) labelled(n syntax.Node) *tree.Node {
	switch body := n.Field("body"); body.Type() {
	case "statement_block", "if_statement", "try_statement":
		once := l.body(n, "body")
		once.Kids = append(once.Kids, l.node(tree.Break, n))
		return l.node(tree.While, n, nil, once)
	default:
		return l.optional(body)
	}
}
