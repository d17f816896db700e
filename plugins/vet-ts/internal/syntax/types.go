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
