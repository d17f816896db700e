package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/canon"
	vetversion "github.com/arcaeon-go/arcaeon/core/vet/version"
	"github.com/arcaeon-go/arcaeon/plugins/mcp/internal/probe"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const probeHelp = `Starts COMMAND as an MCP server on stdio, and calls the tools that declare
themselves read-only with values that should match nothing. The server runs
with your rights, so probe only one that you would run anyway.`

var probeVerb = sdk.Verb{
	Name: "vet-probe", Summary: "test whether a running server's filters have any effect", Help: probeHelp, RawArgs: true, Run: runProbe,
}

func runProbe(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
	opts, flags := probe.Options{Version: vetversion.Tool}, pflag.NewFlagSet("probe", pflag.ContinueOnError)
	flags.StringVar(&opts.Dir, "cwd", "", "run the server in `DIR`")
	flags.IntVar(&opts.MaxCalls, "max-calls", 40, "make at most `N` tool calls, retries included")
	seconds := flags.Float64("timeout", 20, "wait so many `SECONDS` for each answer")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	helped, err := parseRaw(c, flags, "vet probe [FLAGS] -- COMMAND...", probeHelp)
	if helped || err != nil {
		return sdk.Done, err
	}
	opts.Command, opts.Timeout = flags.Args(), time.Duration(min(*seconds, 1e9)*float64(time.Second))
	switch folder, err := os.Stat(cmp.Or(opts.Dir, ".")); {
	case flags.Arg(0) == "":
		return sdk.CouldNotLook, sdk.Usagef("give the server's command after --")
	case opts.MaxCalls < 0:
		return sdk.CouldNotLook, sdk.Usagef("--max-calls must not be negative")
	case !(*seconds > 0): // NaN too
		return sdk.CouldNotLook, sdk.Usagef("--timeout must be above 0")
	case err != nil || !folder.IsDir():
		return sdk.CouldNotLook, sdk.Usagef("--cwd must name a folder, and %q is none", opts.Dir)
	}

	report := probe.Run(ctx, opts)
	text := report.Summary()
	if *asJSON {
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
