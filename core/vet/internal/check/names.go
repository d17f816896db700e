package check

import (
	"iter"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// words is a small table of words, in lower case.
type words []string

func (w words) has(s string) bool { return slices.Contains(w, s) }

// within reports whether s contains any of the words.
func (w words) within(s string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return strings.Contains(s, word) })
}

// start reports whether s starts with any of the words.
func (w words) start(s string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return strings.HasPrefix(s, word) })
}

// end reports whether s ends with any of the words.
func (w words) end(s string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return strings.HasSuffix(s, word) })
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func anyByte(s string, is func(byte) bool) bool {
	for i := range len(s) {
		if is(s[i]) {
			return true
		}
	}
	return false
}

// snake spells a name in lower case with "_" between its words, so that one table
// serves apiKey, API_KEY, APIKey and api-key.
func snake(name string) string {
	out := make([]byte, 0, 64)
	gap := false
	for i := range len(name) {
		c := name[i]
		if !isAlnum(c) {
			gap = true
			continue
		}
		if isUpper(c) {
			gap = gap || i > 0 && (!isUpper(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
			c |= 0x20
		}
		if gap && len(out) > 0 {
			out = append(out, '_')
		}
		out, gap = append(out, c), false
	}
	if string(out) == name {
		return name
	}
	return string(out)
}

// namesIn yields the runs of a text that could be names.
func namesIn(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) && r != '_' && r != '-' })
}

// fenced is [snake] with "_" at both ends too, so that "_auth_" finds a whole word.
func fenced(name string) string { return "_" + snake(name) + "_" }

// maxName is the longest string that is taken for a name.
const maxName = 64

// nameOf returns the name that a node itself spells, or "". A string without
// spaces counts, since keys and headers are strings.
func nameOf(n *tree.Node) string {
	if n == nil {
		return ""
	}
	switch n.Kind {
	case tree.Name, tree.Member, tree.Keyword, tree.Func, tree.Class, tree.Import:
		return n.Text
	case tree.String:
		if len(n.Text) <= maxName && !strings.Contains(n.Text, " ") {
			return n.Text
		}
	}
	return ""
}

// targetName returns the variable, attribute or key that a target sets.
func targetName(n *tree.Node) string {
	if n.Is(tree.Index) && n.Kid(1).Is(tree.String) {
		return n.Kid(1).Text
	}
	return n.LastName()
}

// binding returns the name and the value, if n gives a value to a name.
func binding(n *tree.Node) (name string, value *tree.Node) {
	switch n.Kind {
	case tree.Assign, tree.Default:
		return targetName(n.Kid(0)), n.Kid(1)
	case tree.Param:
		return targetName(n.Kid(0)), n.Kid(2)
	case tree.Keyword:
		return n.Text, n.Kid(0)
	case tree.Pair:
		return nameOf(n.Kid(0)), n.Kid(1)
	}
	return "", nil
}

// option returns a call's keyword argument, or that member of an object argument.
func option(call *tree.Node, names ...string) *tree.Node {
	for _, arg := range call.From(1) {
		entries := []*tree.Node{arg}
		if arg.Is(tree.Object) {
			entries = arg.Kids
		}
		for _, entry := range entries {
			if !entry.Is(tree.Keyword) && !entry.Is(tree.Pair) {
				continue
			}
			if name, value := binding(entry); slices.Contains(names, name) {
				return value
			}
		}
	}
	return nil
}

// contains reports whether n, or any node below it, passes a test.
func contains(n *tree.Node, test func(*tree.Node) bool) bool {
	if n == nil {
		return false
	}
	if test(n) {
		return true
	}
	for _, kid := range n.Kids {
		if contains(kid, test) {
			return true
		}
	}
	return false
}

func isConst(n *tree.Node, text string) bool { return n.Is(tree.Const) && n.Text == text }

// remember wraps a costly test of a name, since a program repeats its names.
func remember[T any](test func(string) T) func(string) T {
	known := map[string]T{}
	return func(name string) T {
		result, ok := known[name]
		if !ok {
			result = test(name)
			known[name] = result
		}
		return result
	}
}
