package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// vetVersion is the tool_version of vet's reports.
const vetVersion = "0.0.17"

var serveVerb = sdk.Verb{
	Name: "vet-serve", Summary: "serve vet to an agent over MCP",
	Help: "Speaks MCP on standard input and output until the input ends. It reads only\n" +
		"files under $MCP_VET_SCAN_ROOT, or else the working folder, and notes each scan\n" +
		"in $MCP_VET_AUDIT_LEDGER, or else ~/.mcp_vet/audit.jsonl.",
	Examples: []string{"claude mcp add vet -- arcaeon vet serve"},
	Words:    []string{},
	Run:      runServe,
}

func runServe(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	if len(c.Args) > 0 {
		return sdk.CouldNotLook, sdk.Usagef("it takes no arguments; set MCP_VET_SCAN_ROOT to choose the folder")
	}
	files, err := vetPathsFromEnv()
	if err != nil {
		return sdk.CouldNotLook, err
	}
	if files.audit == "" {
		return sdk.CouldNotLook, sdk.Usagef("%v", errNoAuditLedger)
	}
	fmt.Fprintf(c.Stderr, "arcaeon vet: serving files under %q; the audit ledger is %q\n", files.root, files.audit)
	s := &server{paths: paths{vetPaths: files}, host: c.Host, stderr: c.Stderr}
	return sdk.Done, s.serve(ctx, c, &mcp.Implementation{Name: "mcp-vet", Version: vetVersion}, vetTools(vetPrefix), nil)
}
