// Package tree is the language-neutral syntax tree that vet analyses. A front
// end only parses a file and lowers it to this form.
//
// Each [Kind] lists its kids in order. One marked "?" may be nil, and may be left
// off the end. Any expression may stand as a statement. What does not change
// which values flow where is dropped: parentheses, await, casts, non-null marks,
// optional chaining, pass, del, and declarations of types.
package tree

// MaxDepth is the deepest that a tree may nest. A front end skips a statement
// that would go deeper, and makes long chains of one operator flat.
const MaxDepth = 1000

// A Language decides what names and scopes mean.
type Language uint8

// The languages. JavaScript stands for TypeScript too.
const (
	Python Language = iota
	JavaScript
)

// A File is one lowered source file.
type File struct {
	Path     string // relative to the target, with "/"
	Language Language
	// Body is a Block. It is nil if nothing could be parsed.
	Body     *Node
	Comments []Comment
	// Skipped lists what is missing from Body. If it is empty, nothing is.
	Skipped []Skip
}

// A Comment is the text of one comment, without its markers.
type Comment struct {
	Line int32 // where it starts
	Text string
}

// A Skip is a range of lines that could not be parsed.
type Skip struct {
	Line, EndLine int32
	Reason        string
}

// A Node is a statement, an expression or a pattern. No node has two parents.
type Node struct {
	Kind  Kind
	Flags Flags
	// Line is where the node starts, from 1. For a Func or Class that is the line
	// of its keyword or name, not of a decorator.
	Line int32
	// EndLine is set for a Func, a Catch and a Call.
	EndLine int32
	Text    string
	Kids    []*Node
}

// A Kind is a type of node.
type Kind uint8

// Statements.
const (
	// Other is anything without a kind of its own. Its kids are evaluated, and its
	// value is unknown.
	Other Kind = iota
	// Block has statements. In JavaScript it is a scope, unless it is Inline.
	Block
	// Func is a function, method or lambda named Text: a List of Params, a Block,
	// a List of decorators?, the return annotation?. An expression body becomes a
	// Block with a Return. A docstring stays the Block's first String. Python's
	// self is an ordinary Param; JavaScript's this and super are Names.
	Func
	// Param has a target, an annotation?, a default?. An annotation is an
	// expression in Python. In TypeScript it is the Name or Member of the type,
	// without type arguments, Promise, and any "| null" or "| undefined", or else nil.
	Param
	// Class is named Text: a List of bases, a Block of members, a List of
	// decorators?. A method is a Declared Func, and a field an Assign to a Name.
	Class
	// Assign has a target, a value?, an annotation?. It is an expression too. Text
	// is the operator of a compound one, such as "+" for "+=". A target is a Name,
	// Member or Index; a List of targets, with nil for a hole; an Object of Pairs
	// whose values are targets; or, within those, a Spread of a target or a Default.
	// "a = b = v" is Assign(a, Assign(b, v)). "with e as x: body" is an Inline
	// Block of Assign(x, e) and the body. A TypeScript enum is an Assign of an
	// Object, and a namespace an Inline Block.
	Assign
	// Default is a target and the value that it takes if it is given none.
	Default
	// If has a condition, a Block, a Block?. "elif" and "else if" are an If in place
	// of the last Block. "assert c" is If(Unary "!" c, Block(Throw)).
	If
	// Switch has a subject and Cases. It is Python's match too.
	Switch
	// Case has a List of the values that select it, which is empty for a default or
	// any pattern that is not made of values; a Block; a List? of the Names that
	// the pattern captures; a guard?. JavaScript's falls through unless it Breaks.
	Case
	// Each is a for-each loop: a target, what it runs over, a Block. A Python
	// loop's else follows it as a statement. Declared and Keys may be set.
	Each
	// While has a condition? and a Block. JavaScript's three-part for is a Block
	// of its start and a While whose body ends with the step.
	While
	// Try has a Block, which ends with Python's else; a finally Block?; and Catches.
	Try
	// Catch has the target? of the error, a Block, the type? that it catches.
	Catch
	// Return has a value?.
	Return
	// Throw has a value?.
	Throw
	// Break leaves a loop or a switch.
	Break
	// Continue ends a loop's round.
	Continue
	// Outer has the Names of a global or nonlocal statement.
	Outer
	// Export makes its kid's value the module's member Text, which may be "default".
	// It follows the declaration, if there is one, and then has just the Name.
	// "export = v" is an Assign to module.exports; CommonJS needs no lowering.
	Export
	// ImportAll has an Import. It is "from m import *" and "export * from m".
	ImportAll

	// Import is the module Text, spelled as in the source: "a.b", "..c", "./d.js".
	// It is an expression, so an import statement becomes Declared Assigns:
	//
	//	import a.b                  a = Import "a"
	//	import a.b as c             c = Import "a.b"
	//	from m import x as y        y = Member x of Import "m"
	//	import d, {x as y} from "m" d = Member default of Import "m", and y likewise
	//	import * as n from "m"      n = Import "m"
	//	export {x as y} from "m"    Export y of Member x of Import "m"
	//
	// require("m") and import("m") of a literal, and a bare import, are just this.
	// Type-only imports are lowered like any other.
	Import
	// Name is the variable Text.
	Name
	// String is a string or bytes literal, decoded. Adjacent ones are joined.
	String
	// Number is spelled Text.
	Number
	// Const is "true", "false" or "null", which stands for None and undefined too.
	Const
	// Regex is a literal with the pattern Text. A String kid? has its flags.
	Regex
	// Template is an f-string or template literal: Strings and other expressions,
	// in order. A tagged one is a Tagged Call whose one argument is the Template.
	Template
	// Member is the member Text of its kid. A private one keeps its "#".
	Member
	// Index has a container and a key. A slice is an Other, and several keys a List.
	Index
	// Call has the callee, then the arguments, which may be Spreads and Keywords.
	Call
	// Keyword is the argument named Text, with its value.
	Keyword
	// Spread is "*x" or "...x" and, with Keys, "**x".
	Spread
	// List is a list, tuple, set or array.
	List
	// Object is a dict or object literal, of Pairs and Spreads.
	Object
	// Pair has a key and a value. A key written as a name is a String. A method's
	// value is a Func, and "{a}" is Pair(String a, Name a).
	Pair
	// Binary has two or more operands, joined from the left by the operator Text.
	// "and", "or", "is" and "is not" become "&&", "||", "==" and "!="; "===" and
	// "!==" lose an "="; the rest, "in", "not in", "??" and "," among them, keep
	// their spelling. "a < b < c" is Binary "<" (a, b, c), whatever the operators.
	Binary
	// Unary applies Text to its kid: "!" (for "not" too), "-", "typeof" and so on.
	Unary
	// Choice has a condition, the value if it holds, and the value if not.
	Choice
	// Comprehension has one Each, in which any further Eachs and Ifs nest, down to
	// a Block with a Yield of the element, which is a Pair for a dict.
	Comprehension
	// Yield has a value?, which is a Spread for "yield from" and "yield*".
	Yield

	kinds
)

// Flags qualify a node.
type Flags uint16

// The flags.
const (
	// Declared marks a Func or Class that binds its name or is a class's member, and
	// an Assign or Each that has const, let or var, or is an import.
	Declared Flags = 1 << iota
	// Hoisted marks a Declared Assign or Each that has var.
	Hoisted
	// Inline marks a Block that only groups statements, as for "let a = 1, b = 2".
	Inline
	// Arrow marks a lambda or an arrow function.
	Arrow
	// Static marks a JavaScript class's static member.
	Static
	// Getter marks a JavaScript getter. A setter is an undeclared Func.
	Getter
	// Rest marks a Param that is "*args" or "...args" and, with Keys, "**kwargs".
	Rest
	// Keys marks "**", a keyword-only Param, and JavaScript's for-in.
	Keys
	// Field marks a TypeScript constructor's Param that is also a field.
	Field
	// New marks a Call with new.
	New
	// Tagged marks the Call of a tagged template.
	Tagged
)

// Is reports whether n is of a kind. n may be nil.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// Has reports whether n has any of the flags.
func (n *Node) Has(f Flags) bool { return n != nil && n.Flags&f != 0 }

// Kid returns a kid, or nil if n is nil or has no such kid.
func (n *Node) Kid(i int) *Node {
	if n == nil || i < 0 || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// From returns the kids from i on. n may be nil.
func (n *Node) From(i int) []*Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i:]
}

// LastName returns the Text of a Name or Member, and otherwise "".
func (n *Node) LastName() string {
	if n.Is(Name) || n.Is(Member) {
		return n.Text
	}
	return ""
}

// Walk calls visit for n and, unless that returns false, for each node below it.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}
