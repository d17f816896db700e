package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk"
)

var subcommands = map[string]run{
	"keygen": keygen,
}

var subcommandNames = slices.Sorted(maps.Keys(subcommands))

var signVerb = sdk.Verb{
	Name: "sign", Summary: "make a signing key",
	Usage: []string{"keygen NAME -o FILE"},
	Help: `"keygen" writes a new Ed25519 key to FILE, which must not exist,
and prints its verifier key: the public half, for witnesses and for the "log"
line of a policy. NAME, such as example.com/agent, names one ledger for good.`,
	Examples: []string{"arcaeon sign keygen example.com/agent -o agent.key"},
	Words:    subcommandNames,
	Flags:    []sdk.Flag{{Name: "output", Short: "o", Value: "FILE", Usage: "where keygen writes the key"}},
	Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		if len(c.Args) > 0 && subcommands[c.Args[0]] != nil {
			sub := subcommands[c.Args[0]]
			c.Args = c.Args[1:]
			return sub(ctx, c)
		}
		return sdk.CouldNotLook, sdk.Usagef("give one of: %s", strings.Join(subcommandNames, ", "))
	},
}
