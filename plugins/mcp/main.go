// The mcp plugin serves Arcaeon's tools to an agent, over the Model Context
// Protocol on standard input and output, and probes other servers.
package main

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

var plugin = sdk.Plugin{
	Name: "mcp", Version: version, Summary: "the MCP server",
	Secrets: []string{hosted.KeyVariable},
	Verbs: []sdk.Verb{{
		Name: "mcp", Summary: "serve the ledger to an agent over MCP",
		Usage: []string{"[--log PATH] [--ns-dir DIR]", "--tools"},
		Help: "Speaks MCP on standard input and output until the input ends. Each tool call\n" +
			"is noted, by digest, in a call record beside the ledger.",
		Flags: []sdk.Flag{
			{Name: "log", Value: "PATH", Usage: "the main ledger (default: $ARCAEON_LEDGER_LOG, or agent.log.jsonl)"},
			{Name: "ns-dir", Value: "DIR", Usage: "the folder of namespaced ledgers (default: $ARCAEON_LEDGER_NS_DIR, or ledgers beside the main one)"},
			{Name: "tools", Usage: "list the tools, and start nothing"},
		},
		Examples: []string{"claude mcp add arcaeon -- arcaeon mcp --log ~/agent.jsonl"},
		Words:    []string{},
		Run:      run,
	}, serveVerb, probeVerb, distillVerb},
}

func main() { sdk.Serve(plugin) }

func run(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	switch {
	case len(c.Args) > 0:
		return sdk.CouldNotLook, sdk.Usagef("it takes only flags")
	case slices.Contains(c.Flags["log"], "") || slices.Contains(c.Flags["ns-dir"], ""):
		return sdk.CouldNotLook, sdk.Usagef("--log and --ns-dir must not be empty")
	case c.Has("tools"):
		out := json.NewEncoder(c.Stdout)
		out.SetIndent("", "  ")
		return sdk.Done, out.Encode(map[string][]string{"free": toolNames(false), "paid": toolNames(true)})
	}
	files, err := pathsFor(c)
	if err != nil {
		return sdk.CouldNotLook, err
	}
	s := &server{paths: files, host: c.Host, stderr: c.Stderr}
	return sdk.Done, s.serve(ctx, c, &mcp.Implementation{Name: "arcaeon", Version: version}, tools(), s.writer(s.calls))
}
