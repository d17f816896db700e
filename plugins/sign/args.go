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

// onePath is oneArg for an argument that names a file.
func onePath(c *sdk.Call, what string, required ...string) (string, error) {
	if slices.Equal(c.Args, []string{"-"}) {
		return "", notAStream("the " + what)
	}
	return oneArg(c, what, required...)
}

func notAStream(what string) error {
	return sdk.Usagef(`%s must be the path of a file, not "-"`, what)
}

// notFiles are the flags whose values are no paths, and have checks of their own.
var notFiles = []string{"line", "signer", "tsa"}

// checkFlags also refuses "-": no file here can be a standard stream.
func checkFlags(c *sdk.Call, required ...string) error {
	for _, name := range slices.Sorted(maps.Keys(c.Flags)) {
		if c.Flag(name) == "-" && !slices.Contains(notFiles, name) {
			return notAStream("--" + name)
		}
	}
	return c.CheckFlags(required...)
}
