package connect

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A jsonParser finds where the values of a JSON text are, which encoding/json
// does not tell for a text with comments.
type jsonParser struct {
	source  string
	at      int
	lenient bool // comments and trailing commas are allowed
}

// parseJSON's errors give a line and quote nothing, since it may hold a secret.
func parseJSON(source string, lenient bool) (*node, error) {
	p := jsonParser{source: source, lenient: lenient}
	root := p.value(0)
	if root == nil || p.next() != "" {
		return nil, fmt.Errorf("line %d is not JSON that this client reads", lineNumber(source, p.at))
	}
	if root.kind != object {
		return nil, fmt.Errorf("line %d must start a JSON object", lineNumber(source, root.start))
	}
	return root, nil
}

// next moves to the next token, and returns its first byte.
func (p *jsonParser) next() string {
	if p.lenient {
		p.at = skip(p.source, p.at, "//")
	} else {
		p.at = len(p.source) - len(strings.TrimLeft(p.source[p.at:], space))
	}
	return p.source[p.at:min(p.at+1, len(p.source))]
}

func (p *jsonParser) take(token string) bool {
	found := p.next() == token
	if found {
		p.at++
	}
	return found
}

// value returns nil at a fault.
func (p *jsonParser) value(depth int) *node {
	first := p.next()
	n := &node{start: p.at, head: p.at}
	var ok bool
	switch {
	case depth > canon.MaxDepth:
	case p.take("{"):
		n.kind = object
		ok = p.items(n, "}", depth)
	case p.take("["):
		n.kind = array
		ok = p.items(n, "]", depth)
	case first == `"`:
		n.kind = text
		for p.at++; p.at < len(p.source) && p.source[p.at] != '"' && p.source[p.at] != '\n'; p.at++ {
			if p.source[p.at] == '\\' {
				p.at++
			}
		}
		p.at = min(p.at+1, len(p.source))
		if n.text, ok = unquote(p.source[n.start:p.at]); !ok {
			p.at = n.start
		}
	default:
		p.at += max(strings.IndexAny(p.source[p.at:], space+",]}/"), 0)
		ok = json.Valid([]byte(p.source[n.start:p.at]))
	}
	if n.end = p.at; !ok {
		return nil
	}
	return n
}

// unquote reads a JSON string. Most need no decoding, which counts because every
// edit parses the whole file again.
func unquote(quoted string) (string, bool) {
	inner, plain := strings.CutSuffix(quoted[1:], `"`)
	for i := 0; plain && i < len(inner); i++ {
		plain = inner[i] >= ' ' && inner[i] != '\\'
	}
	if plain && utf8.ValidString(inner) {
		return inner, true
	}
	var decoded string
	err := json.Unmarshal([]byte(quoted), &decoded)
	return decoded, err == nil
}

func (p *jsonParser) items(n *node, closer string, depth int) bool {
	for {
		if (p.lenient || len(n.items) == 0) && p.take(closer) {
			return true
		}
		item := p.value(depth + 1)
		if key := item; n.kind == object {
			if !key.is(text) || !p.take(":") {
				return false
			}
			if item = p.value(depth + 1); item != nil {
				item.key, item.head = key.text, key.start
			}
		}
		if item == nil {
			return false
		}
		if n.items = append(n.items, item); !p.take(",") {
			return p.take(closer)
		}
		item.comma = p.at - 1
	}
}
