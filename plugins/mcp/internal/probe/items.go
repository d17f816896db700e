package probe

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// itemsOf returns the things that a result lists, without whatever wraps them.
func itemsOf(result *mcp.CallToolResult) []any {
	value := result.StructuredContent
	// Python's SDK wraps a tool's string as {"result": TEXT}, and TEXT may be JSON.
	if wrapper, ok := value.(map[string]any); ok && len(wrapper) == 1 {
		if _, isText := wrapper["result"].(string); isText {
			value = nil
		}
	}
	if value == nil && len(result.Content) == 1 {
		if block, ok := result.Content[0].(*mcp.TextContent); ok {
			_ = json.Unmarshal([]byte(block.Text), &value) // prose leaves it nil
		}
	}
	if value != nil {
		return listIn(value)
	}
	blocks := make([]any, len(result.Content))
	for i, block := range result.Content {
		blocks[i] = block
	}
	return blocks
}

func listIn(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	object, _ := value.(map[string]any)
	for _, key := range []string{"result", "results", "items", "data", "rows", "records"} {
		if list, ok := object[key].([]any); ok {
			return list
		}
	}
	var lists [][]any
	for _, member := range object {
		if list, ok := member.([]any); ok {
			lists = append(lists, list)
		}
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return []any{value}
}

// textOf returns the text blocks of a result, joined.
func textOf(result *mcp.CallToolResult) string {
	var text []byte
	for _, block := range result.Content {
		if block, ok := block.(*mcp.TextContent); ok {
			text = append(append(text, block.Text...), ' ')
		}
	}
	return string(text)
}
