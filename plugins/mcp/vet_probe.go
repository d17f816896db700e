package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/plugins/mcp/internal/probe"
	"github.com/arcaeon-go/arcaeon/sdk"
)

var probeVerb = sdk.Verb{
	Name: "vet-probe", Summary: "test whether a running server's filters have any effect",
	Usage: []string{"[--cwd DIR] [--max-calls N] [--timeout SECONDS] [--json] -- COMMAND..."},
	Help: "Starts COMMAND as an MCP server on stdio, and calls the tools that declare\n" +
		"themselves read-only with values that should match nothing. The server runs\n" +
		"with your rights, so probe only one that you would run anyway.",
	Flags: []sdk.Flag{
		{Name: "cwd", Value: "DIR", Usage: "the server's working folder"},
		{Name: "max-calls", Value: "N", Usage: "make at most N tool calls, retries included (default 40)"},
		{Name: "timeout", Value: "SECONDS", Usage: "how long to wait for each answer (default 20)"},
		{Name: "json", Usage: "print the report as JSON"},
	},
	Examples: []string{"arcaeon vet probe -- python3 server.py"},
	Run:      runProbe,
}

func runProbe(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	opts, err := probeOptions(c)
	if err != nil {
		return sdk.CouldNotLook, err
	}
	report := probe.Run(ctx, opts)
	text := report.Summary()
	if c.Has("json") {
		line, err := canon.Form{KeepOrder: true, ASCII: true, Indent: 2}.Line(report)
		if err != nil {
			return sdk.CouldNotLook, err
		}
		text = string(line)
	}
	if _, err = io.WriteString(c.Stdout, text); !report.Connected {
		// The host knows this ending, which has a legacy exit code, by its first words.
		err = errors.New("could not connect: " + report.Failure)
	}
	return sdk.Outcome(report.Outcome().String()), err
}

func probeOptions(c *sdk.Call) (opts probe.Options, err error) {
	opts = probe.Options{Command: c.Args, Dir: c.Flag("cwd"), MaxCalls: 40, Timeout: 20 * time.Second, Version: vetVersion}
	if len(c.Args) == 0 || c.Args[0] == "" {
		return opts, sdk.Usagef("give the server's command after --")
	}
	if c.Has("max-calls") {
		if opts.MaxCalls, err = strconv.Atoi(c.Flag("max-calls")); err != nil || opts.MaxCalls < 0 {
			return opts, sdk.Usagef("--max-calls takes a whole number, such as 40")
		}
	}
	if c.Has("timeout") {
		seconds, err := strconv.ParseFloat(c.Flag("timeout"), 64)
		if opts.Timeout = time.Duration(min(seconds, 1e9) * float64(time.Second)); err != nil || !(seconds > 0) {
			return opts, sdk.Usagef("--timeout takes a number of seconds above 0, such as 20")
		}
	}
	if c.Has("cwd") {
		if info, err := os.Stat(opts.Dir); err != nil || !info.IsDir() {
			return opts, sdk.Usagef("--cwd must name a folder, and %q is none", opts.Dir)
		}
	}
	return opts, nil
}
