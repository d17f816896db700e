// Package tree builds an RFC 6962 Merkle tree from a stream of leaves. It keeps
// O(log n) hashes for its right edge, and as many for each leaf that it watches.
package tree

import (
	"crypto/sha256"
	"fmt"
	"math/bits"

	"golang.org/x/mod/sumdb/tlog"
)

// A Tree gives roots and proofs for its own size, and for what it was told to
// watch. The zero Tree is empty.
type Tree struct {
	size    int64
	edge    [63]tlog.Hash       // by level: the last complete subtree that is a left child
	watched []int64             // leaves
	kept    map[int64]tlog.Hash // by tlog.StoredHashIndex
}

// Size returns the number of leaves.
func (t *Tree) Size() int64 { return t.size }

// Watch keeps what proves the leaf at index, and the tree that ends with it.
// Call it before that leaf is appended.
func (t *Tree) Watch(index int64) {
	if t.kept == nil {
		t.kept = map[int64]tlog.Hash{}
	}
	t.watched = append(t.watched, index)
	for level := range bits.Len64(uint64(t.size)) {
		if n := t.size >> level; n&1 == 1 {
			t.kept[tlog.StoredHashIndex(level, n-1)] = t.edge[level]
		}
	}
}

// Append adds a leaf by its hash.
func (t *Tree) Append(hash tlog.Hash) {
	var node [1 + 2*sha256.Size]byte
	node[0] = 1
	for level, n := 0, t.size; ; level, n = level+1, n>>1 {
		for _, leaf := range t.watched {
			if leaf>>level|1 == n|1 { // the leaf's ancestor, or its sibling
				t.kept[tlog.StoredHashIndex(level, n)] = hash
			}
		}
		if n&1 == 0 {
			t.edge[level] = hash
			break
		}
		copy(node[1:], t.edge[level][:])
		copy(node[1+sha256.Size:], hash[:])
		hash = sha256.Sum256(node[:])
	}
	t.size++
}

// ReadHashes implements [tlog.HashReader].
func (t *Tree) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		hash, ok := t.kept[index]
		if level, n := tlog.SplitStoredHashIndex(index); n&1 == 0 && t.size>>level == n+1 {
			hash, ok = t.edge[level], true
		}
		if !ok {
			return nil, fmt.Errorf("the tree's node %d was not kept", index)
		}
		hashes[i] = hash
	}
	return hashes, nil
}

// Root returns the root of the first size leaves.
func (t *Tree) Root(size int64) (tlog.Hash, error) {
	if size == 0 {
		return sha256.Sum256(nil), nil
	}
	return tlog.TreeHash(size, t)
}

// Inclusion proves that the leaf at index is in the tree.
func (t *Tree) Inclusion(index int64) (tlog.RecordProof, error) {
	return tlog.ProveRecord(t.size, index, t)
}

// Consistency proves that the tree extends that of its first old leaves.
func (t *Tree) Consistency(old int64) (tlog.TreeProof, error) {
	if old == 0 || old == t.size {
		return nil, nil
	}
	return tlog.ProveTree(t.size, old, t)
}
