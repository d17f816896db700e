package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A tool takes its arguments as they were spelled. The SDK's typed tools pass
// them through float64, which turns 1.0 into 1 and rounds long integers.
type tool struct {
	name, description string
	readOnly          bool
	paid              bool // it calls the hosted witness
	parameters        []parameter
	options           []option
	jsonErrors        bool // a failure's text is {"error": "..."}

	output func() (*jsonschema.Schema, error)
	run    func(ctx context.Context, s *server, args canon.Value) (any, error)
	// refused, if set, sees a call whose arguments do not fit, and words the error.
	refused func(s *server, args canon.Value, why error) error
}

func schemaOf[Result any]() (*jsonschema.Schema, error) { return jsonschema.For[Result](nil) }

// A list is a result that is sent as one text block for each item.
type list[Item any] struct {
	Result []Item `json:"result"`
}

func (l list[Item]) blocks() ([]mcp.Content, error) {
	blocks := make([]mcp.Content, len(l.Result))
	for i, item := range l.Result {
		text, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		blocks[i] = &mcp.TextContent{Text: string(text)}
	}
	return blocks, nil
}

// returning completes a tool with its action, whose result type gives the schema.
func returning[Result any](t tool, run func(*server, canon.Value) (Result, error)) tool {
	t.output = schemaOf[Result]
	t.run = func(_ context.Context, s *server, args canon.Value) (any, error) { return run(s, args) }
	return t
}

// A parameter is required unless its kind has a default.
// An array holds strings, and a number is an integer.
type parameter struct {
	name        string
	kind        canon.Kind
	description string
}

// An option is a parameter that may be left out or null. Its default is the
// tool's to apply, so the call record hashes only what was sent.
type option struct {
	parameter
	fallback string // JSON, or empty
	words    []any  // for the schema: the values that the tool accepts
}

// anyKind is the kind of a parameter that takes every JSON value.
const anyKind = canon.Absent

// optionalString is the kind of a parameter that is a string, or else null.
const optionalString = canon.Null

var defaults = map[canon.Kind]string{canon.Bool: "false", optionalString: "null"}

var schemaTypes = map[canon.Kind]string{
	optionalString: "string",
	canon.Bool:     "boolean", canon.Number: "integer", canon.String: "string", canon.Array: "array", canon.Object: "object",
}

func (t tool) describe() (*mcp.Tool, error) {
	input := &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, p := range t.parameters {
		property := &jsonschema.Schema{Type: schemaTypes[p.kind], Description: p.description}
		if input.Properties[p.name] = property; p.kind == canon.Bool {
			property.Default = json.RawMessage(defaults[p.kind])
		} else if p.kind != optionalString {
			input.Required = append(input.Required, p.name)
		}
		if p.kind == canon.Array {
			property.Items = &jsonschema.Schema{Type: "string"}
		}
	}
	for _, o := range t.options {
		input.Properties[o.name] = &jsonschema.Schema{
			Type: schemaTypes[o.kind], Description: o.description, Default: json.RawMessage(o.fallback), Enum: o.words,
		}
	}
	output, err := t.output()
	return &mcp.Tool{
		Name: t.name, Description: t.description, InputSchema: input, OutputSchema: output,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.readOnly, IdempotentHint: t.readOnly, DestructiveHint: new(false), OpenWorldHint: new(t.paid)},
	}, err
}

// withDefaults returns the text of a call's arguments, with those that were left
// out filled in. A zero tool fills in nothing.
func (t tool) withDefaults(given []byte) []byte {
	if given = bytes.TrimSpace(given); len(given) == 0 || string(given) == "null" {
		given = []byte("{}")
	}
	for _, p := range t.parameters {
		if defaults[p.kind] == "" {
			continue
		}
		if doc, err := canon.Parse(given); err == nil && doc.Root().Kind() == canon.Object && doc.Root().Get(p.name).Kind() == canon.Absent {
			given = fmt.Appendf(nil, `{%q:%s%s%s`, p.name, defaults[p.kind], ","[:min(doc.Root().Len(), 1)], given[1:])
		}
	}
	return given
}

// check holds arguments against the parameters. A misspelled one is refused,
// since "strcit" must not pass for a strict check.
func (t tool) check(args canon.Value) error {
	if args.Kind() != canon.Object {
		return plainError("the arguments must be an object")
	}
	for _, p := range t.parameters {
		value := args.Get(p.name)
		if p.kind == anyKind && value.Kind() != canon.Absent {
			continue
		}
		if value.Kind() == canon.Absent || value.Kind() != p.kind && (p.kind != optionalString || value.Kind() != canon.String) {
			return plainError(p.name + " must be given, as a JSON " + cmp.Or(schemaTypes[p.kind], "value"))
		}
		if slices.ContainsFunc(slices.Collect(value.Items()), func(item canon.Value) bool { return item.Kind() != canon.String }) {
			return plainError(p.name + " must hold only strings")
		}
	}
	known := len(t.parameters)
	for _, o := range t.options {
		value := args.Get(o.name)
		if !value.Unset() && value.Kind() != o.kind {
			return plainError(o.name + " must be a JSON " + schemaTypes[o.kind])
		}
		if value.Kind() != canon.Absent {
			known++
		}
	}
	if args.Len() > known {
		return plainError("an argument is repeated, or is not in the tool's schema")
	}
	return nil
}

func (t tool) handler(s *server) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := t.call(ctx, s, request.Params.Arguments)
		if err != nil {
			return t.errorResult(err), nil
		}
		return result, nil
	}
}

func (t tool) errorResult(err error) *mcp.CallToolResult {
	result := new(mcp.CallToolResult)
	result.SetError(err)
	if t.jsonErrors {
		result.Content = []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(`{"error": %s}`, canon.AppendString(nil, err.Error()))}}
	}
	return result
}

func (t tool) call(ctx context.Context, s *server, given []byte) (*mcp.CallToolResult, error) {
	doc, err := canon.Parse(t.withDefaults(given))
	if err != nil {
		return nil, fmt.Errorf("the arguments are %w", err)
	}
	if err := t.check(doc.Root()); err != nil {
		if t.refused != nil {
			err = t.refused(s, doc.Root(), err)
		}
		return nil, err
	}
	result, err := t.run(ctx, s, doc.Root())
	if err != nil {
		return nil, err
	}
	text, spelled := result.(json.RawMessage)
	if !spelled {
		text, err = json.Marshal(result)
	}
	answer := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}, StructuredContent: text}
	if items, ok := result.(interface{ blocks() ([]mcp.Content, error) }); ok && err == nil {
		answer.Content, err = items.blocks()
	}
	return answer, err
}
