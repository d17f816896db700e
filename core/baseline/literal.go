package baseline

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// asText returns a value as Python's str does. Probe digests depend on it.
func asText(v canon.Value) string {
	if v.Kind() == canon.String {
		return v.Text()
	}
	return asLiteral(v)
}

func asLiteral(v canon.Value) string {
	var parts []string
	switch v.Kind() {
	case canon.String:
		return Literal(v.Text())
	case canon.Null:
		return "None"
	case canon.Bool:
		if isTrue(v) {
			return "True"
		}
		return "False"
	case canon.Array:
		for item := range v.Items() {
			parts = append(parts, asLiteral(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case canon.Object:
		for key, member := range v.Members() {
			parts = append(parts, Literal(key)+": "+asLiteral(member))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(canon.Form{}.Append(nil, v))
}

func isTrue(v canon.Value) bool { return string(v.Raw()) == "true" }

// Literal quotes s as Python's repr does.
func Literal(s string) string {
	mark := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	out := []byte{byte(mark)}
	for _, r := range s {
		switch short := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case short >= 0:
			out = append(out, '\\', "tnr"[short])
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(mark)))
}
