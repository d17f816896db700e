package probe

import (
	"maps"
	"slices"
	"strings"
)

// A parameter is one property of a tool's input schema.
type parameter struct {
	name, kind, description string // kind is a JSON Schema type
	required                bool
	choices                 []any // of an enum or a const
	minimum                 float64
}

// parametersOf reads a schema as servers really write them, in order of name.
// Whatever is malformed counts as absent.
func parametersOf(schema any) (all []parameter) {
	root, _ := schema.(map[string]any)
	properties, _ := root["properties"].(map[string]any)
	names, _ := root["required"].([]any)
	required := map[string]bool{}
	for _, name := range names {
		if name, ok := name.(string); ok {
			required[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		p := parameter{name: name, required: required[name]}
		visits := maxVisits
		p.read(root, properties[name], &visits)
		all = append(all, p)
	}
	return all
}

// maxVisits bounds the subschemas read for one parameter, as $ref can loop.
const maxVisits = 64

// read fills in what is still unset from schema, its $ref and its alternatives.
func (p *parameter) read(root map[string]any, schema any, visits *int) {
	node, ok := schema.(map[string]any)
	if *visits--; !ok || *visits < 0 {
		return
	}
	if p.description == "" {
		p.description, _ = node["description"].(string)
	}
	if p.kind != "" {
		return
	}
	kinds, _ := node["type"].([]any)
	for _, kind := range append(slices.Clip(kinds), node["type"]) {
		if kind, ok := kind.(string); ok && kind != "null" && p.kind == "" {
			p.kind = kind
		}
	}
	if choices, ok := node["enum"].([]any); ok {
		p.choices = slices.DeleteFunc(slices.Clone(choices), func(choice any) bool { return choice == nil })
	} else if only := node["const"]; only != nil {
		p.choices = []any{only}
	}
	p.minimum, _ = node["minimum"].(float64)
	if ref, ok := node["$ref"].(string); ok {
		p.read(root, pointedAt(root, ref), visits)
	}
	for _, key := range []string{"anyOf", "oneOf", "allOf"} {
		alternatives, _ := node[key].([]any)
		for _, alternative := range alternatives {
			p.read(root, alternative, visits)
		}
	}
	if p.kind == "" && len(p.choices) > 0 {
		if _, isText := p.choices[0].(string); isText {
			p.kind = "string"
		}
	}
}

// pointedAt follows a reference within the schema. No other is fetched.
func pointedAt(root any, ref string) any {
	for key := range strings.SplitSeq(strings.TrimPrefix(ref, "#/"), "/") {
		object, _ := root.(map[string]any)
		root = object[key]
	}
	return root
}

func (p parameter) isNumber() bool { return p.kind == "integer" || p.kind == "number" }

// plainValue returns the value that a required parameter has in the control call.
func (p parameter) plainValue() any {
	switch {
	case len(p.choices) > 0:
		return p.choices[0]
	case p.isNumber():
		return max(1, p.minimum)
	case p.kind == "boolean":
		return false
	case p.kind == "array":
		return []any{}
	case p.kind == "object":
		return map[string]any{}
	}
	return ""
}
