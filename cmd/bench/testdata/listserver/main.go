// Listserver is an MCP server with 20 read-only tools that answer at once. Each
// lists as many items as the command line says, whatever its arguments.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	items := strings.Repeat(`{"id": 1, "author": "ann", "text": "find the new invoice"}, `, count-1) + "{}"
	var tools []string
	for n := range 20 {
		tools = append(tools, fmt.Sprintf(`{"name": "list%d", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}}`, n))
	}
	results := map[string]string{
		"initialize": `{"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "list", "version": "1"}}`,
		"tools/list": `{"tools": [` + strings.Join(tools, ", ") + `]}`,
		"tools/call": fmt.Sprintf(`{"content": [{"type": "text", "text": %q}]}`, "["+items+"]"),
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(lines.Bytes(), &request) == nil && request.ID != nil {
			fmt.Printf(`{"jsonrpc": "2.0", "id": %s, "result": %s}`+"\n", request.ID, results[request.Method])
		}
	}
}
