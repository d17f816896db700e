package distill

import (
	"bytes"
	"hash/fnv"
	"math"
	"slices"
	"sync"
)

// A rank says how much a line, a sentence or an item is wanted.
type rank uint16

const (
	failure rank = 1 << iota // it reports an error
	novel                    // no earlier one differs from it in its digits alone
	hit                      // the unit in which its query words are counted
)

// A ranker ranks texts one after another.
type ranker struct {
	wanted
	json   bool
	folded []byte
	found  []bool
	shapes map[uint64]bool
}

func (w wanted) ranker(json bool) *ranker {
	return &ranker{wanted: w, json: json, found: make([]bool, len(w.words)), shapes: map[uint64]bool{}}
}

func (k *ranker) rank(text []byte) rank {
	r := k.match(text)
	if r != 0 && k.errors && k.isNew(r) {
		r |= novel
	}
	return r
}

// match is the part of a rank that does not depend on earlier texts.
func (k *ranker) match(text []byte) (r rank) {
	clear(k.found)
	for len(text) > 0 {
		end := len(text)
		if end > window { // a long text goes in parts, to spare memory
			if i := bytes.IndexAny(text[window:], " ,"); i >= 0 {
				end = window + i
			}
		}
		k.folded, text = fold(k.folded[:0], text[:end], k.json), text[end:]
		for i, word := range k.words {
			if !k.found[i] && r < math.MaxUint16-hit && hasWord(k.folded, word) {
				k.found[i], r = true, r+hit
			}
		}
		if k.errors && r&failure == 0 && reportsError(k.folded) {
			r |= failure
		}
	}
	return r
}

// isNew remembers the last text by its letters. Once it has seen very many,
// all are new.
func (k *ranker) isNew(r rank) bool {
	const remembered = 1 << 14
	h := fnv.New64a()
	h.Write(slices.DeleteFunc(k.folded, func(c byte) bool { return c-'0' < 10 || c-'a' < 6 })) // hex digits too
	shape := h.Sum64() + uint64(r)
	seen := k.shapes[shape]
	if len(k.shapes) < remembered {
		k.shapes[shape] = true
	}
	return !seen
}

func (w wanted) nothing() bool { return len(w.words) == 0 && !w.errors }

// rankTexts ranks count texts, or returns nil if none can be wanted.
func (w wanted) rankTexts(count int, text func(i int) []byte) []rank {
	if w.nothing() {
		return nil
	}
	// The parts depend on the count alone, so the result is the same on any machine.
	const parts, smallest = 4, 1 << 15
	ranks, size := make([]rank, count), max(count/parts+1, smallest)
	var running sync.WaitGroup
	for from := 0; from < count; from += size {
		running.Go(func() {
			k := w.ranker(false)
			for i := from; i < min(from+size, count); i++ {
				ranks[i] = k.rank(text(i))
			}
		})
	}
	running.Wait()
	return ranks
}

// rankJSON ranks the items of an open container.
func (w wanted) rankJSON(n *node) []rank {
	if w.nothing() {
		return nil
	}
	ranks := make([]rank, n.count)
	n.doc.eachRun(n.runs, func(view *document, r run) {
		k := w.ranker(true)
		for i, text := range n.texts(view, r) {
			ranks[i] = k.match(text)
		}
	})
	// What is novel depends on the order, so those that matched are ranked again in turn.
	k := w.ranker(true)
	for _, r := range n.runs {
		matched := ranks[min(r.first, n.count):min(r.first+r.count, n.count)]
		if !w.errors || len(matched) == 0 || slices.Max(matched) == 0 {
			continue
		}
		for i, text := range n.texts(n.doc, r) {
			if ranks[i] != 0 {
				ranks[i] = k.rank(text)
			}
		}
	}
	return ranks
}
