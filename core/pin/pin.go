// Package pin records a ledger's head elsewhere, and holds the ledger against
// that record later.
//
// A chain cannot show that rows were cut from its end, or that it was rewritten
// whole. A pin can: it notes the row count and the last chain, and any later
// state of the ledger must still have that chain at that row. It protects only
// the rows up to it, and only if the ledger's writer cannot reach the pin file.
//
// A pin file is JSON Lines. Each pin names the digest of the one before it,
// which shows accidental damage. It does not prove the file complete: pins can
// be dropped from the end or, with one further edit, from the middle.
package pin

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// genesis is the Prev of a file's first pin.
const genesis = "witness-genesis"

// A Pin is one line of a pin file.
type Pin struct {
	Namespace string `json:"namespace"` // tells apart the ledgers that share a file
	Rows      int64  `json:"rows"`
	Chain     string `json:"chain"` // of row Rows
	AsOf      string `json:"as_of"` // when the head was read
	// ReceivedAt is nil unless the pin's writer acted as the witness's clock.
	ReceivedAt *string `json:"received_at"`
	// Prev and Self are the digests of the pin before and of this one. Both are
	// empty in a legacy pin, from before pin files were chained.
	Prev string `json:"prev"`
	Self string `json:"self"`
}

// wellFormed reports whether p can be held against a ledger.
func (p Pin) wellFormed() bool {
	isChain := len(p.Chain) == 32 && strings.Trim(p.Chain, "0123456789abcdef") == ""
	return p.Namespace != "" && p.Rows >= 0 && (isChain || p.Chain == ledger.Genesis)
}

// digest returns the content digest of a record, and the buffer for reuse.
func digest(buffer []byte, record canon.Value) (string, []byte) {
	buffer = canon.Form{}.Append(buffer[:0], record, record.Get("prev"), record.Get("self"))
	sum := sha256.Sum256(buffer)
	return hex.EncodeToString(sum[:16]), buffer
}

// appendLine appends v as a line of a pin file.
func appendLine(dst []byte, v any) ([]byte, error) {
	line, err := canon.Form{KeepOrder: true, ASCII: true}.Line(v)
	return append(dst, line...), err
}
