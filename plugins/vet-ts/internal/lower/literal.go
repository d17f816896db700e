package lower

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

// literal returns nil if n is none.
func (l *lowerer) literal(n syntax.Node) *tree.Node {
	switch n.Type() {
	case "string":
		return l.named(tree.String, spelling(n), n)
	case "property_identifier", "private_property_identifier":
		return l.key(n)
	case "template_string":
		return l.template(n)
	case "number":
		return l.named(tree.Number, n.Text(), n)
	case "true", "false", "null":
		return l.named(tree.Const, n.Type(), n)
	case "undefined":
		return l.named(tree.Const, "null", n)
	case "regex":
		var flags *tree.Node
		if f := n.Field("flags"); f.Exists() {
			flags = l.key(f)
		}
		return l.named(tree.Regex, n.Field("pattern").Text(), n, flags)
	}
	return nil
}

func (l *lowerer) template(n syntax.Node) *tree.Node {
	var kids []*tree.Node
	var raw strings.Builder
	var first syntax.Node
	endText := func() {
		if raw.Len() > 0 {
			kids = append(kids, l.named(tree.String, unescape(raw.String()), first))
			raw.Reset()
		}
	}
	for part := range n.Parts() {
		if part.Type() == "template_substitution" {
			endText()
			kids = append(kids, l.value(n, part))
			continue
		}
		if raw.Len() == 0 {
			first = part
		}
		raw.WriteString(part.Text())
	}
	endText()
	return l.node(tree.Template, n, kids...)
}

// constantText returns the text of a String, or of a Template that is only text.
func constantText(n *tree.Node) (string, bool) {
	if n.Is(tree.Template) && len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	return n.Text, n.Is(tree.String)
}

// spelling returns a name that may be written as a string.
func spelling(n syntax.Node) string {
	if n.Type() == "string" {
		return unescape(unquoted(n))
	}
	return unescape(n.Text())
}

func unquoted(n syntax.Node) string {
	text := n.Text()
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text[1:], text[:1])
}

// unescape decodes the escapes of a string or a name.
func unescape(text string) string {
	before, rest, found := strings.Cut(text, `\`)
	if !found {
		return text
	}
	out := append(make([]byte, 0, len(text)), before...)
	for found && rest != "" {
		r, size := escaped(rest)
		rest = rest[size:]
		if utf16.IsSurrogate(r) && strings.HasPrefix(rest, `\u`) {
			low, size := escaped(rest[1:])
			if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
				r, rest = pair, rest[1+size:]
			}
		}
		if r >= 0 {
			out = utf8.AppendRune(out, r)
		}
		before, rest, found = strings.Cut(rest, `\`)
		out = append(out, before...)
	}
	return string(out)
}

// escaped reads what follows a backslash. It gives -1 for the end of a line.
func escaped(text string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(text)
	if i := strings.IndexRune("bfnrtv", r); i >= 0 {
		return rune("\b\f\n\r\t\v"[i]), 1
	}
	digits, base, end := "", 16, 0
	switch {
	case r == '\n' || r == '\u2028' || r == '\u2029':
		return -1, size
	case r == 'x' && len(text) >= 3:
		digits, end = text[1:3], 3
	case strings.HasPrefix(text, "u{"):
		if rest := strings.TrimLeft(text[2:], "0123456789abcdefABCDEF"); strings.HasPrefix(rest, "}") {
			end = len(text) - len(rest) + 1
			digits = text[2 : end-1]
		}
	case r == 'u' && len(text) >= 5:
		digits, end = text[1:5], 5
	case r >= '0' && r <= '7':
		longest := text[:min(len(text), 3-int(r-'0')/4)] // up to \377
		end = len(longest) - len(strings.TrimLeft(longest, "01234567"))
		digits, base = text[:end], 8
	}
	if code, err := strconv.ParseUint(digits, base, 31); err == nil {
		return rune(code), end
	}
	return r, size
}
