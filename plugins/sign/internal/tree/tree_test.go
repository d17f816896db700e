package tree

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"testing"

	"golang.org/x/mod/sumdb/tlog"
)

func leaf(i int64) tlog.Hash { return tlog.RecordHash(fmt.Appendf(nil, "row%d", i)) }

// rootOf is the definition in RFC 6962.
func rootOf(from, to int64) tlog.Hash {
	if to-from == 1 {
		return leaf(from)
	}
	split := from + 1<<(bits.Len64(uint64(to-from-1))-1)
	return tlog.NodeHash(rootOf(from, split), rootOf(split, to))
}

// checkWatching builds a tree that begins to watch a leaf when it has the size since.
func checkWatching(t *testing.T, size, index, since int64) *Tree {
	t.Helper()
	tree := new(Tree)
	for i := range size {
		if i == since {
			tree.Watch(index)
		}
		tree.Append(leaf(i))
	}
	root, err1 := tree.Root(size)
	old, err2 := tree.Root(index + 1)
	inclusion, err3 := tree.Inclusion(index)
	consistency, err4 := tree.Consistency(index + 1)
	for _, err := range []error{
		err1, err2, err3, err4,
		tlog.CheckRecord(inclusion, size, root, index, leaf(index)), tlog.CheckTree(consistency, size, root, index+1, old),
	} {
		if err != nil || root != rootOf(0, size) || old != rootOf(0, index+1) {
			t.Fatalf("leaf %d of %d, watched since %d: wrong root, or %v", index, size, since, err)
		}
	}
	return tree
}

func TestEverySmallTree(t *testing.T) {
	for size := range int64(40) {
		for index := range size {
			checkWatching(t, size, index, 0)
			checkWatching(t, size, index, index)
		}
	}
}

func TestLargerTreesKeepLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 30 {
		size := 1 + random.Int64N(5000)
		index := random.Int64N(size)
		if tree := checkWatching(t, size, index, random.Int64N(index+1)); len(tree.kept) > 3*bits.Len64(uint64(size)) {
			t.Fatalf("%d hashes kept for %d leaves", len(tree.kept), size)
		}
	}
}

func TestVector(t *testing.T) {
	if root, _ := checkWatching(t, 3, 0, 0).Root(3); root.String() != "JrewiFaoNAkRzPdy0ZsnicpY0WZacMGovpBJYlzeyRU=" {
		t.Errorf("got %v", root)
	}
}

func TestNoProofOfWhatWasNotWatched(t *testing.T) {
	if proof, err := checkWatching(t, 16, 15, 0).Inclusion(2); err == nil {
		t.Errorf("got %v", proof)
	}
}
