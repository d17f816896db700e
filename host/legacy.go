package host

import "github.com/arcaeon-go/arcaeon/host/internal/verb"

type legacyCase struct {
	verb   string
	ending verb.Case
}

// legacyExits is all that --legacy-exit does. Every other ending keeps its code.
var legacyExits = map[legacyCase]int{
	{"log", verb.RowNotObject}:        1,
	{"verify", verb.LedgerUnreadable}: 1,
	{"reconcile", verb.Incomplete}:    2,
	{"audit", verb.Incomplete}:        2,
	{"show", verb.LedgerUnreadable}:   1,
}
