package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/sdk"
)

type run = func(context.Context, *sdk.Call) (sdk.Outcome, error)

// withFlags does the host's parsing for a verb with RawArgs, which it has for the
// sake of -o or of subcommands. Each of the named flags takes a value.
func withFlags(verb string, names []string, next run) run {
	return func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		flags := pflag.NewFlagSet(verb, pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		help, showVersion := flags.BoolP("help", "h", false, ""), flags.Bool("version", false, "")
		flags.Bool("legacy-exit", false, "") // every verb takes it; these have no old codes
		c.Flags = map[string][]string{}
		for _, name := range names {
			flags.FuncP(name, shorthands[name], "", func(value string) error {
				c.Flags[name] = append(c.Flags[name], value)
				return nil
			})
		}
		switch err := flags.Parse(c.Args); {
		case err != nil:
			return sdk.CouldNotLook, sdk.Usagef("%v", err)
		case *help:
			return sdk.Forward("help", verb)
		case *showVersion:
			_, err := fmt.Fprintln(c.Stdout, "arcaeon", verb, version)
			return sdk.Done, err
		}
		c.Args = flags.Args()
		return next(ctx, c)
	}
}

var shorthands = map[string]string{"output": "o"}

// oneArg returns a verb's one argument, once it has seen the required flags. An
// empty flag is refused: an unset variable must not turn a check off.
func oneArg(c *sdk.Call, what string, required ...string) (string, error) {
	if len(c.Args) != 1 || c.Args[0] == "" || c.Args[0] == "-" {
		return "", sdk.Usagef("give one %s", what)
	}
	for _, name := range slices.Concat(required, slices.Sorted(maps.Keys(c.Flags))) {
		switch values := c.Flags[name]; {
		case len(values) > 1:
			return "", sdk.Usagef("give --%s only once", name)
		case len(values) == 0 || values[0] == "" || values[0] == "-":
			return "", sdk.Usagef("give --%s and its value", name)
		}
	}
	return c.Args[0], nil
}
