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

// checkFlags also refuses "-": no file here can be a standard stream.
func checkFlags(c *sdk.Call, required ...string) error {
	for _, name := range slices.Sorted(maps.Keys(c.Flags)) {
		if c.Flag(name) == "-" {
			return sdk.Usagef("give --%s and its value", name)
		}
	}
	return c.CheckFlags(required...)
}
