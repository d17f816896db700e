package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const distillHelp = `Speaks MCP on standard input and output until the input ends. Each call is noted,
by digest, in $ARCAEON_CALL_RECORD, or else ./distill.calls.jsonl.`

var distillVerb = sdk.Verb{Name: "distill-serve", Summary: "serve distill to an agent over MCP", Help: distillHelp, RawArgs: true, Run: runDistill}

func runDistill(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	if helped, err := parseRaw(c, flags, "distill serve", distillHelp); helped || err != nil {
		return sdk.Done, err
	}
	if flags.NArg() > 0 {
		return sdk.CouldNotLook, sdk.Usagef("it takes no arguments; set ARCAEON_CALL_RECORD to move the call record")
	}
	calls, err := locate(cmp.Or(os.Getenv("ARCAEON_CALL_RECORD"), distill.CallRecord))
	if err != nil {
		return sdk.CouldNotLook, err
	}
	fmt.Fprintf(c.Stderr, "arcaeon distill: serving; the call record is %q\n", calls)
	s := &server{stderr: c.Stderr}
	return sdk.Done, s.serve(ctx, c, &mcp.Implementation{Name: "distill", Version: version}, []tool{distillTool()}, s.writer(calls))
}

func distillTool() tool {
	return tool{
		name: "distill_tool_output", readOnly: true, jsonErrors: true,
		description: "Cuts JSON, a table or text down to a budget, without a model, and lists every cut by digest in a receipt." +
			" What is cut is not stored, so keep the original if you may need it.",
		parameters: []parameter{{"tool_output", anyKind, "What to cut: any JSON value, or text."}},
		options: []option{
			{parameter{"budget", canon.Number, "The hard limit on the content, in tokens of four characters."}, strconv.Itoa(distill.DefaultBudget), nil},
			{parameter{"schema_hint", canon.String, "How to cut. By default the input decides."}, "", []any{distill.JSON, distill.Tabular, distill.Text}},
			{parameter{"query", canon.String, "Words to keep first."}, "", nil},
			{parameter{"fill", canon.Bool, "Use the whole budget, and keep errors and query hits first."}, "false", nil},
			{parameter{"receipt", canon.Bool, "Return the receipt."}, "true", nil},
			{parameter{"timestamp", canon.Bool, "Put the time in the receipt, which makes each result differ."}, "false", nil},
		},
		output: objectWith("content", "strategy", "budget_tokens", "est_tokens_before", "est_tokens_after", "truncated", "receipt"),
		run:    distillOutput,
	}
}

func distillOptions(args canon.Value) (distill.Options, error) {
	opts := distill.Options{
		Budget: distill.DefaultBudget, Query: args.Get("query").Text(), Hint: distill.Strategy(args.Get("schema_hint").Text()),
		Fill: string(args.Get("fill").Raw()) == "true",
	}
	if budget := args.Get("budget"); !budget.Unset() {
		// To JSON Schema, 500.0 is an integer too.
		n, err := strconv.ParseFloat(string(budget.Raw()), 64)
		if opts.Budget = int(n); err != nil || n < 1 || n > 1<<53 || float64(opts.Budget) != n {
			return opts, plainError("budget must be a whole number, 1 or more")
		}
	}
	return opts, nil
}

func distillOutput(_ context.Context, _ *server, args canon.Value) (any, error) {
	opts, err := distillOptions(args)
	if err != nil {
		return nil, err
	}
	result, err := distill.Distill(args.Get("tool_output").Raw(), opts)
	if err != nil {
		return nil, err
	}
	if string(args.Get("timestamp").Raw()) != "true" {
		result.Receipt.CreatedAt = ""
	}
	if string(args.Get("receipt").Raw()) == "false" {
		result.Receipt = nil
	}
	// The form spares a model the escapes that encoding/json gives <, > and &.
	value, err := canon.ValueOf(struct {
		*distill.Result
		Budget  int              `json:"budget_tokens"`
		Receipt *distill.Receipt `json:"receipt"`
	}{result, opts.Budget, result.Receipt})
	return json.RawMessage(canon.Form{Compact: true, KeepOrder: true}.Append(nil, value)), err
}
