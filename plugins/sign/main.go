// The sign plugin holds all that needs a key or a signature: checkpoints of a
// ledger, their witnesses and time-stamps, and proofs of one row.
package main

import (
	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

var plugin = sdk.Plugin{
	Name: "sign", Version: version, Summary: "signed checkpoints, witnesses and one-row proofs",
	Verbs: []sdk.Verb{signVerb, checkpointVerb, proveVerb, checkVerb},
}

func main() { sdk.Serve(plugin) }
