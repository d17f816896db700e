package connect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML returns a document's tree. Only strings and arrays have a place in
// the text, as a table may be spread all over it.
func parseTOML(source string) (*node, error) {
	// The parser below checks syntax alone, and would pass a key defined twice.
	if err := toml.Unmarshal([]byte(source), new(map[string]any)); err != nil {
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := fault.Position()
			return nil, fmt.Errorf("line %d is not valid TOML", line)
		}
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	var p unstable.Parser
	p.Reset([]byte(source))
	root := &node{kind: object}
	for table := root; p.NextExpression(); {
		if e := p.Expression(); e.Kind == unstable.KeyValue {
			addPair(source, table, e)
		} else if table, _ = descend(root, e); e.Kind == unstable.ArrayTable {
			table.kind = other
		}
	}
	return root, p.Error()
}

// descend returns the node at e's dotted key, made if need be, and the key's end.
func descend(n *node, e *unstable.Node) (_ *node, keyEnd int) {
	for keys := e.Key(); keys.Next(); {
		key := string(keys.Node().Data)
		child := n.get(key)
		if child == nil {
			child = &node{kind: object, key: key}
			n.items = append(n.items, child)
		}
		n = child
		_, keyEnd = span(keys.Node())
	}
	return n, keyEnd
}

func span(e *unstable.Node) (start, end int) {
	return int(e.Raw.Offset), int(e.Raw.Offset + e.Raw.Length)
}

func addPair(source string, table *node, pair *unstable.Node) *node {
	n, keyEnd := descend(table, pair)
	n.head, n.end = span(pair)
	n.start = len(source) - len(strings.TrimLeft(source[keyEnd:], " \t="))
	switch value := pair.Value(); value.Kind {
	case unstable.String:
		n.kind, n.text = text, string(value.Data)
	case unstable.InlineTable:
		for members := value.Children(); members.Next(); {
			addPair(source, n, members.Node()).inline = true
		}
	case unstable.Array:
		n.kind = array
		for items := value.Children(); items.Next(); {
			n.items = append(n.items, arrayItem(source, items.Node()))
		}
	default:
		n.kind = other
	}
	return n
}

func arrayItem(source string, e *unstable.Node) *node {
	if e.Kind != unstable.String {
		return &node{}
	}
	n := &node{kind: text, text: string(e.Data)}
	n.start, n.end = span(e)
	n.head = n.start
	if next := skip(source, n.end, "#"); source[next] == ',' {
		n.comma = next
	}
	return n
}
