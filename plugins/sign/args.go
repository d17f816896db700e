package main

import (
	"context"
	"maps"
	"slices"

	"github.com/arcaeon-go/arcaeon/sdk"
)

type run = func(context.Context, *sdk.Call) (sdk.Outcome, error)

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
