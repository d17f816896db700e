// The sign plugin holds all that needs a key or a signature: checkpoints of a
// ledger, their witnesses and time-stamps, proofs of one row, and the receipts
// of badges.
package main

import (
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

var plugin = sdk.Plugin{
	Name: "sign", Version: version, Summary: "signed checkpoints, witnesses, one-row proofs and badge receipts",
	Verbs:    []sdk.Verb{signVerb, checkpointVerb, proveVerb, checkVerb},
	Services: []sdk.Service{signService},
	Secrets:  []string{badge.KeyVariable},
}

func main() { sdk.Serve(plugin) }
