package host

import "github.com/arcaeon-go/arcaeon/host/internal/verb"

const legacyFlag = "--legacy-exit"

type legacyCase struct {
	verb   string
	ending verb.Case
}

// legacyExits is all that --legacy-exit does. Every other ending keeps its code.
var legacyExits = map[legacyCase]int{
	{"log", verb.RowNotObject}:        1,
	{"verify", verb.LedgerUnreadable}: 1,
	{"receipt", verb.NoLedger}:        0,
	{"receipt", verb.Unwitnessed}:     0,
	{"receipt", verb.ReceiptError}:    1,
	{"receipt", verb.NotVerified}:     2,
	{"receipt", verb.Flagged}:         3,
	{"receipt", verb.Incomplete}:      4,
	{"reconcile", verb.Incomplete}:    2,
	{"audit", verb.Incomplete}:        2,
	{"vet", verb.NotReproduced}:       2,
	{"vet", verb.ChainBroken}:         2,
	{"vet", verb.NotConnected}:        2,
	{"badge", verb.Unsealed}:          4,
	{"seal", verb.Unsealed}:           4,
	{"show", verb.LedgerUnreadable}:   1,
	{"once", verb.BadArguments}:       1,
	{"once", verb.Incomplete}:         1,
	{"compact", verb.Incomplete}:      0,
}

// legacyExit returns the old code for an outcome, if it is wanted and is not exit.
func legacyExit(wanted bool, v verb.Verb, outcome verb.Outcome, exit int) int {
	if old, moved := legacyExits[legacyCase{v.Name, outcome.Case}]; wanted && moved {
		return old
	}
	return exit
}
