package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"

	vetversion "github.com/arcaeon-go/arcaeon/core/vet/version"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const serveHelp = `Speaks MCP on standard input and output until the input ends. It reads only
files under $MCP_VET_SCAN_ROOT, or else the working folder, and notes each scan
in $MCP_VET_AUDIT_LEDGER, or else ~/.mcp_vet/audit.jsonl.`

var serveVerb = sdk.Verb{Name: "vet-serve", Summary: "serve vet to an agent over MCP", Help: serveHelp, RawArgs: true, Run: runServe}

func runServe(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	if helped, err := parseRaw(c, flags, "vet serve", serveHelp); helped || err != nil {
		return sdk.Done, err
	}
	if flags.NArg() > 0 {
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
	return sdk.Done, s.serve(ctx, c, &mcp.Implementation{Name: "mcp-vet", Version: vetversion.Tool}, vetTools(vetPrefix), nil)
}
