package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// SaltSize is the number of hex digits that precede the body in a leaf's entry.
const SaltSize = 32

// A Leaf is one row's part in the ledger's Merkle tree, as [Options.Leaves] gets
// it. It is valid only during that call.
type Leaf struct {
	Line  int64 // from 1, counting blank lines too
	Index int64 // from 0, counting rows
	// Hash is the RFC 6962 leaf hash of [Leaf.Entry].
	Hash [sha256.Size]byte
	// Loose marks a row that other text could stand in for without changing Hash:
	// it repeats a key, is not UTF-8, or has an inexact number.
	Loose bool

	text, prev []byte
	k          *checker
}

// Value parses the row again, so it is for a few rows out of many.
func (l *Leaf) Value() canon.Value {
	_ = l.k.doc.Parse(l.text)
	return l.k.doc.Root()
}

// Entry returns what the leaf stands for: a salt, then the row's body. It costs
// as much as [Leaf.Value].
func (l *Leaf) Entry() []byte {
	row := l.Value()
	l.k.input = appendInput(l.k.input[:0], l.prev, row, row.Get(chainKey))
	return bytes.Clone(l.k.leafData(l.k.input, len(l.prev))[1:])
}

// A hashedLeaf is what a worker works out for a row.
type hashedLeaf struct {
	hash  [sha256.Size]byte
	loose bool
}

// hashLeaf is checkChunk's step for the row in k.doc when leaves are wanted. One
// hash gives both the chain and the salt, so it also says whether the row links.
func (k *checker) hashLeaf(c *chunk, prev, stated []byte, chain canon.Value) (links bool) {
	const loose = canon.DuplicateKey | canon.InvalidUTF8 | canon.InexactNumber
	input := appendInput(k.hasher.input[:0], prev, k.doc.Root(), chain)
	k.hasher.input = input
	c.leaves = append(c.leaves, hashedLeaf{sha256.Sum256(k.leafData(input, len(prev))), k.doc.Flaws()&loose != 0})
	return bytes.Equal(k.digits[:chainSize], stated)
}

// leafData returns a zero byte and the entry, for an input whose body begins at
// bodyStart. It leaves the input's hash in k.digits.
func (k *checker) leafData(input []byte, bodyStart int) []byte {
	sum := sha256.Sum256(input)
	hex.Encode(k.digits[:], sum[:])
	k.leaf = append(append(append(k.leaf[:0], 0), k.digits[chainSize:]...), input[bodyStart:]...)
	return k.leaf
}

// visitLeaf hands out the leaf of the row just counted. If its worker guessed
// prev wrongly, it is hashed again.
func (v *verifier) visitLeaf(c *chunk, e *entry, hashed *hashedLeaf, prev []byte, guessedRight bool) error {
	l := &v.leaf
	l.Line, l.Index, l.Hash, l.Loose = v.lines+int64(e.line), v.rows-1, hashed.hash, hashed.loose
	l.text, l.prev, l.k = c.text[e.start:e.end], prev, v.scratch()
	if !guessedRight {
		l.Hash = sha256.Sum256(append([]byte{0}, l.Entry()...))
	}
	return v.opts.Leaves(l)
}
