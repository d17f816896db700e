package main

import (
	"io"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// parseRaw does the host's parsing for a verb with RawArgs, which it has for the
// sake of -o or of subcommands. Each of the named flags takes a value.
func parseRaw(c *sdk.Call, verb string, names ...string) error {
	flags := pflag.NewFlagSet(verb, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	help := flags.BoolP("help", "h", false, "")
	flags.Bool("legacy-exit", false, "") // every verb takes it; these have no old codes
	c.Flags = map[string][]string{}
	for _, name := range names {
		flags.FuncP(name, shorthands[name], "", func(value string) error {
			c.Flags[name] = append(c.Flags[name], value)
			return nil
		})
	}
	if err := flags.Parse(c.Args); err != nil {
		return sdk.Usagef("%v", err)
	}
	if c.Args = flags.Args(); *help {
		return &sdk.Forwarded{Args: []string{"help", verb}}
	}
	return nil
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
