package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// A subcommand takes only its own flags of the verb's.
type subcommand struct {
	run   run
	flags []string
}

var subcommands = map[string]subcommand{
	"keygen": {keygen, []string{"output", "receipt"}},
	"check":  {checkReceipt, []string{"signer", "grade"}},
}

var subcommandNames = slices.Sorted(maps.Keys(subcommands))

var signVerb = sdk.Verb{
	Name: "sign", Summary: "make a signing key, or check a badge's receipt",
	Usage: []string{"keygen NAME -o FILE", "keygen --receipt -o FILE", "check RECEIPT --signer DID [--grade FILE]"},
	Help: `"keygen" writes a new Ed25519 key to FILE, which must not exist,
and prints its verifier key: the public half, for witnesses and for the "log"
line of a policy. NAME, such as example.com/agent, names one ledger for good.
With --receipt, the key is one for MCP_VET_RECEIPT_KEY, and its public half a
did:key.

"check" checks that DID signed a grade, and that a badge shows what was signed.
RECEIPT is a file with what "badge --receipt" printed, its report, or the envelope
in that. A pass says who ran the scan. It does not say that the scan found nothing.`,
	Examples: []string{
		"arcaeon sign keygen example.com/agent -o agent.key",
		"arcaeon sign keygen --receipt -o receipt.key",
		"arcaeon sign check badge.md --signer did:key:z6Mk...",
	},
	Words: subcommandNames,
	Flags: []sdk.Flag{
		{Name: "output", Short: "o", Value: "FILE", Usage: "where keygen writes the key"},
		{Name: "receipt", Usage: "make a key for the receipts of badge and seal"},
		{Name: "signer", Value: "DID", Usage: "the did:key that you expect to have signed"},
		{Name: "grade", Value: "FILE", Usage: "a target grade, which must be the one that was signed"},
	},
	Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		if len(c.Args) == 0 || subcommands[c.Args[0]].run == nil {
			return sdk.CouldNotLook, sdk.Usagef("give one of: %s", strings.Join(subcommandNames, ", "))
		}
		sub := subcommands[c.Args[0]]
		for _, flag := range slices.Sorted(maps.Keys(c.Flags)) {
			if !slices.Contains(sub.flags, flag) {
				return sdk.CouldNotLook, sdk.Usagef("%s takes no --%s", c.Args[0], flag)
			}
		}
		c.Args = c.Args[1:]
		return sub.run(ctx, c)
	},
}
