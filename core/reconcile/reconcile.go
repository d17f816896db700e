// Package reconcile compares the tapes that the two ends of a connection kept
// of the same tool calls.
//
// A tape is a ledger in which row n holds the digests of call n's request and
// response: see package seam. One end can rewrite its own tape, but not the
// other's, so a call that was dropped, changed or moved shows as a [Finding].
// Over HTTP, calls that the agent had in flight together have no order.
// What could not be checked is a gap, and a report with a gap is never MATCHED.
//
// Time and memory are about linear in the number of calls, however the tapes differ.
package reconcile

import (
	"fmt"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Files reconciles the tapes at two paths, given in either order. They may be
// in use. pins, which may be nil, are held against them as well.
func Files(pathA, pathB string, pins *pin.Claims) *Report {
	var pinnedRows []int64
	if pins != nil {
		for _, p := range pins.Pins {
			pinnedRows = append(pinnedRows, p.Rows)
		}
	}
	a, b := &tape{path: pathA, name: TapeA}, &tape{path: pathB, name: TapeB}
	var loading sync.WaitGroup
	loading.Go(func() { a.load(pinnedRows) })
	b.load(pinnedRows)
	loading.Wait()
	return compare(a, b, pins)
}

func compare(a, b *tape, pins *pin.Claims) *Report {
	r, tapes := new(Report), []*tape{a, b}
	for _, t := range tapes {
		if t.gap != nil {
			r.Gaps = append(r.Gaps, *t.gap)
		} else if t.brokenAt != 0 {
			r.add(t.finding(brokenChain, t.brokenAt, 0))
		}
	}
	r.Findings = append(append(r.Findings, a.misnumbered...), b.misnumbered...)
	if r.settleSides(a, b); a.clean() && b.clean() {
		if a.name == Agent && b.name == Tool {
			r.align(a, b)
		} else if a.name == Tool && b.name == Agent {
			r.align(b, a)
		}
	}
	if pins != nil {
		r.hold(pins, tapes)
	}
	for i, t := range tapes {
		r.Counts[i] = Count{t.name, t.loaded}
	}
	r.conclude()
	return r
}

// settleSides names an empty tape, or says why the two are no pair.
func (r *Report) settleSides(a, b *tape) {
	both := a.path + " and " + b.path
	switch {
	case a.name == b.name:
		lacking := a.name.opposite()
		r.addGap(fmt.Sprintf("the %v tape", lacking), both, verdict.ReasonMissing,
			"both are %v tapes; record the other end with --side %v", a.name, lacking)
	case a.empty() && b.empty():
		r.addGap("a call on either tape", both, verdict.ReasonEmpty, "neither tape has a call, so nothing was compared")
	case a.empty() && b.name.isSide():
		a.name = b.name.opposite()
	case b.empty() && a.name.isSide():
		b.name = a.name.opposite()
	}
}
