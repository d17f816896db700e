package main

import (
	"context"
	"maps"
	"slices"

	"github.com/arcaeon-go/arcaeon/sdk"
)

type run = func(context.Context, *sdk.Call) (sdk.Outcome, error)

// oneArg returns a verb's one argument, once it has checked the flags.
func oneArg(c *sdk.Call, what string, required ...string) (string, error) {
	if len(c.Args) != 1 || c.Args[0] == "" || c.Args[0] == "-" {
		return "", sdk.Usagef("give one %s", what)
	}
	return c.Args[0], checkFlags(c, required...)
}

// checkFlags looks for the required flags. An empty flag is refused: an unset
// variable must not turn a check off.
func checkFlags(c *sdk.Call, required ...string) error {
	for _, name := range slices.Concat(required, slices.Sorted(maps.Keys(c.Flags))) {
		switch values := c.Flags[name]; {
		case len(values) > 1:
			return sdk.Usagef("give --%s only once", name)
		case len(values) == 0 || values[0] == "" || values[0] == "-":
			return sdk.Usagef("give --%s and its value", name)
		}
	}
	return nil
}
