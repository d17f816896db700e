package probe

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// itemsOf returns the JSON of each thing that a result lists, without whatever
// wraps them.
func itemsOf(result *mcp.CallToolResult) (items []string) {
	value := jsonIn(result)
	if value.Unset() && len(result.Content) == 0 {
		return nil
	}
	if value.Unset() {
		value, _ = canon.ValueOf(result.Content) // it was decoded from JSON
	}
	list := listIn(value)
	if list.Kind() != canon.Array {
		return []string{string(value.Raw())}
	}
	for item := range list.Items() {
		items = append(items, string(item.Raw()))
	}
	return items
}

// jsonIn returns the structured content, or else the value of a sole text block.
func jsonIn(result *mcp.CallToolResult) canon.Value {
	value, _ := canon.ValueOf(result.StructuredContent)
	// Python's SDK wraps a tool's string as {"result": TEXT}, and TEXT may be JSON.
	if wrapped := value.Len() == 1 && value.Get("result").Kind() == canon.String; !value.Unset() && !wrapped {
		return value
	}
	if len(result.Content) == 1 {
		if doc, err := canon.Parse([]byte(textOf(result))); err == nil {
			return doc.Root()
		}
	}
	return canon.Value{}
}

// listIn returns the list that value wraps, or else value.
func listIn(value canon.Value) canon.Value {
	for _, key := range []string{"result", "results", "items", "data", "rows", "records"} {
		if list := value.Get(key); list.Kind() == canon.Array {
			return list
		}
	}
	var lists []canon.Value
	for _, member := range value.Members() {
		if member.Kind() == canon.Array {
			lists = append(lists, member)
		}
	}
	if len(lists) == 1 {
		return lists[0]
	}
	return value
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
