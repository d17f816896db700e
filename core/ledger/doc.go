// Package ledger writes and verifies tamper-evident logs.
//
// A ledger is UTF-8 text with one JSON object, a row, on each line. Each row
// has a key "chain" that ties it to all the rows before it:
//
//	chain = first 32 hex digits of SHA-256(previous row's chain + body)
//
// The body is the row without "chain", in the form of package canon, and the
// first row follows "genesis". Changing, removing, adding or moving a row
// therefore breaks the chain at that line. Rows cut from the end, and a ledger
// rewritten whole, leave a valid chain: package pin catches those.
//
// A [Writer] appends rows, from any number of goroutines and processes, and
// returns only when they are on disk. [VerifyFile] checks a file, even while it
// is being written, and [Verify] checks any stream. To read rows, give either
// an [Options.Each]: they then come from the pass that verifies them.
package ledger

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// Genesis is what the first row follows.
const Genesis = "genesis"

// MaxLine is the length in bytes of the longest line that is written or read.
const MaxLine = lines.MaxLine

const (
	chainKey  = "chain"
	chainSize = 32
)

// link returns the chain for input, which is the previous chain and a body.
func link(input []byte) (chain [chainSize]byte) {
	sum := sha256.Sum256(input)
	hex.Encode(chain[:], sum[:chainSize/2])
	return chain
}
