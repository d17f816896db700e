package distill

import (
	"bufio"
	"hash"
	"iter"
	"math"
	"sort"
	"sync"
)

// A cut is a [Drop] that is yet to be measured. It takes either pieces of a
// text, or items of a container.
type cut struct {
	Drop
	pieces iter.Seq[[]byte]
	of     *node
	items  []Range
	sink   *sink
}

func textCut(drop Drop, text []byte, ranges ...Range) *cut {
	return &cut{Drop: drop, pieces: func(yield func([]byte) bool) {
		for _, r := range ranges {
			if !yield(text[r[0]:r[1]]) {
				return
			}
		}
	}}
}

// rangeCut takes any bytes of a text.
func rangeCut(path string, text []byte, ranges []Range) *cut {
	c := textCut(Drop{Kind: TextDropped, Path: path, Ranges: ranges}, text, ranges...)
	for piece := range c.pieces {
		c.Count += length(piece)
	}
	return c
}

// takes reports whether item i is cut, and the next item of which that is not so.
func (c *cut) takes(i int) (taken bool, until int) {
	if c == nil {
		return false, math.MaxInt
	}
	k := sort.Search(len(c.items), func(k int) bool { return c.items[k][1] > i })
	switch {
	case k == len(c.items):
		return false, math.MaxInt
	case c.items[k][0] > i:
		return false, c.items[k][0]
	}
	return true, c.items[k][1]
}

func (c *cut) record(m Measure) { c.Digest, c.Bytes = m.Digest, m.Bytes }

// measureTexts completes the cuts that take text.
func measureTexts(cuts []*cut) {
	buffer := bufio.NewWriterSize(nil, window)
	for _, c := range cuts {
		if c.pieces == nil {
			continue
		}
		s := newSink()
		buffer.Reset(s)
		for piece := range c.pieces {
			_, _ = buffer.Write(piece) // a sink never fails
		}
		_ = buffer.Flush()
		c.record(s.raw())
	}
}

// A counter is a sink's hash that also counts code points.
type counter struct {
	hash.Hash
	length *int
}

func (c counter) Write(p []byte) (int, error) {
	*c.length += length(p)
	return c.Hash.Write(p)
}

// measure passes over the value once. It checks that it is JSON, completes the
// cuts inside it, and returns its measure and its length in code points.
func (d *document) measure(root *node, cuts []*cut) (m Measure, size int, err error) {
	var texts sync.WaitGroup
	texts.Go(func() { measureTexts(cuts) })
	defer texts.Wait()

	w := walker{d, newStream(), map[*node]*cut{}}
	for _, c := range cuts {
		if c.of != nil {
			w.cuts[c.of], c.sink = c, newSink()
		}
	}
	whole := newSink()
	whole.hash = counter{whole.hash, &size}
	w.value(root, target{whole: whole})
	if err = w.finish(); d.notJSON {
		err = errNotJSON
	}
	for _, c := range w.cuts {
		c.record(c.sink.canonical())
	}
	return whole.canonical(), size, err
}
