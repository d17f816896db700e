package receipt

import "github.com/arcaeon-go/arcaeon/core/canon"

// LedgerOf returns the ledger that a receipt at path is checked against unless
// another is named, or "" if it names none. root is the receipt's content.
func LedgerOf(path string, root canon.Value) string {
	return ledgerBeside(path, root.Get("ledger").Get("path").Text())
}
