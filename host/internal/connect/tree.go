package connect

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

type kind uint8

const (
	other kind = iota
	text
	array
	object
)

// A node is a value of a JSON or TOML document, and where it is spelled.
type node struct {
	kind       kind
	key, text  string
	start, end int // of the value
	head       int // the start of its key, or else of the value
	comma      int // the offset of the comma after it, or 0
	items      []*node
	inline     bool // it is a member of an inline table of TOML
}

// get follows keys down from n, and returns nil if one is missing. Of repeated
// keys the last counts, as it does for the clients.
func (n *node) get(keys ...string) *node {
	if n == nil || len(keys) == 0 {
		return n
	}
	for _, item := range slices.Backward(n.list(object)) {
		if item.key == keys[0] {
			return item.get(keys[1:]...)
		}
	}
	return nil
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

// list returns n's items, if it is of that kind.
func (n *node) list(k kind) []*node {
	if !n.is(k) {
		return nil
	}
	return n.items
}

// content returns that of a string, or "".
func (n *node) content() string {
	if !n.is(text) {
		return ""
	}
	return n.text
}

// A path is the keys that lead to a node.
type path []string

func (p path) to(key string) path { return append(slices.Clip(p), key) }

func (p path) split() (parent path, key string) { return p[:len(p)-1], p[len(p)-1] }

// String spells p without ambiguity.
func (p path) String() string {
	keys := slices.Clone(p)
	for i, key := range keys {
		if key == "" || strings.ContainsAny(key, `." `) {
			keys[i] = quote(key)
		}
	}
	return strings.Join(keys, ".")
}

// quote spells a string for both JSON and TOML.
func quote(s string) string {
	return strings.ReplaceAll(string(canon.AppendString(nil, s)), "\x7f", `\u007f`)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, ", ")
}

const (
	space = " \t\r\n"
	bom   = "\ufeff"
)

// skip returns the offset of the next token: past spaces and comments, which
// start with lineComment or are /* blocks */.
func skip(source string, at int, lineComment string) int {
	for {
		rest := strings.TrimLeft(source[at:], space)
		at = len(source) - len(rest)
		switch {
		case strings.HasPrefix(rest, lineComment):
			at = lineEnd(source, at)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			at += strings.Index(rest[2:], "*/") + len("/**/")
		default:
			return at
		}
	}
}

func lineEnd(source string, at int) int {
	if i := strings.IndexAny(source[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(source)
}

func lineNumber(source string, at int) int { return 1 + strings.Count(source[:at], "\n") }
