package reconcile

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"sort"
)

// An overlap is a call of the agent's that was still open when later ones were
// made. Over HTTP, those may reach the tool first.
type overlap struct {
	position int
	until    int64 // the idx of the last such call
}

// forever is the overlap of a call with no response, which may be on its way still.
const forever = math.MaxInt64

// A flight holds the agent's calls that could reach the tool next: those that
// were made before any call that has yet to reach it was answered.
type flight struct {
	agent   *tape
	classes []int32 // by position
	until   []int64 // by position
	byEnd   []int32 // the positions, in the order of until
	ranks   []int32 // by position: its place in byEnd
	oldest  int     // the first place in byEnd that has not landed
	next    int     // the first position that has not been in flight
	waiting map[int32]*rankHeap

	// By position: where the tool's cursor was as the call joined the flight, and
	// as it left, or none.
	joined, left []int32
}

type rankHeap struct{ sort.IntSlice }

func (h *rankHeap) Push(rank any) { h.IntSlice = append(h.IntSlice, rank.(int)) }

func (h *rankHeap) Pop() any {
	last := h.IntSlice[h.Len()-1]
	h.IntSlice = h.IntSlice[:h.Len()-1]
	return last
}

// newFlight starts with the call at from, which no earlier one overlaps.
func newFlight(agent *tape, classes []int32, from int) *flight {
	n := agent.count
	f := &flight{
		agent: agent, classes: classes, next: from, waiting: map[int32]*rankHeap{}, until: make([]int64, n),
		byEnd: make([]int32, 0, n-from), ranks: make([]int32, n), joined: make([]int32, n), left: make([]int32, n),
	}
	for a := from; a < n; a++ {
		f.until[a], f.left[a], f.byEnd = agent.idx(a), none, append(f.byEnd, int32(a))
	}
	for _, o := range agent.overlaps {
		f.until[o.position] = o.until
	}
	slices.SortFunc(f.byEnd, func(a, b int32) int { return cmp.Or(cmp.Compare(f.until[a], f.until[b]), cmp.Compare(a, b)) })
	for rank, a := range f.byEnd {
		f.ranks[a] = int32(rank)
	}
	return f
}

// advance returns the call in flight that ended first, or none, and lets in all
// that were made before then. t is the tool's cursor.
func (f *flight) advance(t int) (due int) {
	for f.oldest < len(f.byEnd) && f.left[f.byEnd[f.oldest]] != none {
		f.oldest++
	}
	if f.oldest == len(f.byEnd) {
		return none
	}
	due = int(f.byEnd[f.oldest])
	for ; f.next < f.agent.count && f.agent.idx(f.next) <= f.until[due]; f.next++ {
		class := f.classes[f.next]
		if f.waiting[class] == nil {
			f.waiting[class] = new(rankHeap)
		}
		heap.Push(f.waiting[class], int(f.ranks[f.next]))
		f.joined[f.next] = int32(t)
	}
	return due
}

// land takes a call of a class out of the flight, and returns it, or none. Of
// several it takes the one that ended first, which leaves the most orders
// possible: so if any honest order fits the tool's tape, this finds it.
func (f *flight) land(class int32, t int) int {
	ranks := f.waiting[class]
	if ranks == nil {
		return none
	}
	a := f.byEnd[heap.Pop(ranks).(int)]
	if f.left[a] = int32(t); ranks.Len() == 0 {
		delete(f.waiting, class)
	}
	return int(a)
}

// spans reports whether the agent's call a was in flight at the tool's call t.
func (f *flight) spans(a, t int) bool {
	return a < f.next && int(f.joined[a]) <= t && (f.left[a] == none || t <= int(f.left[a]))
}

// divergeInFlight is diverge for tapes on which calls can overtake each other.
// Equal requests may then have their answers in any order, so a call is known
// by its request and response together.
func (w *alignment) divergeInFlight() {
	from := w.a
	agentClasses, toolClasses := classify(&w.agent.calls, &w.tool.calls, from, func(c *call) call { return *c })
	agents, tools := newIndexes(agentClasses, toolClasses, from)
	f := newFlight(w.agent, agentClasses, from)

	agentAside, toolAside := make([]bool, w.agent.count), make([]bool, w.tool.count)
	toolEnd := w.tool.count // from here on, a call may lie past the end of the agent's tape
	for ; w.t < w.tool.count; w.t++ {
		for {
			due := f.advance(w.t)
			if a := f.land(toolClasses[w.t], w.t); a != none {
				w.judge(a, w.t)
				break
			}
			if due == none || f.until[due] > w.agent.highest {
				toolEnd = min(toolEnd, w.t)
			}
			// As in diverge, the tape that needs fewer calls skipped gives way.
			a := agents.seek(toolClasses[w.t], f.next)
			if a == none {
				toolAside[w.t] = true
				break
			}
			if t := tools.seek(agentClasses[due], w.t); t != none && t-w.t <= a-f.next {
				toolAside[w.t] = true
				break
			}
			agentAside[f.land(agentClasses[due], w.t)] = true
		}
	}
	f.advance(w.t)

	agentLate, toolLate := make([]bool, w.agent.count), make([]bool, w.tool.count)
	for a := from; a < w.agent.count; a++ {
		agentLate[a] = f.left[a] == none
		agentAside[a] = agentAside[a] || agentLate[a]
	}
	copy(toolLate[toolEnd:], toolAside[toolEnd:])
	w.excuse(w.agent, w.tool, agentAside, agentLate)
	w.excuse(w.tool, w.agent, toolAside, toolLate)
	w.explain(f, agentAside, toolAside)
}

// excuse unmarks the late calls of has if the recorder of lacks is only behind.
func (w *alignment) excuse(has, lacks *tape, marks, late []bool) {
	if first := slices.Index(late, true); first >= 0 && w.behind(has, lacks, first) {
		for position := range marks {
			marks[position] = marks[position] && !late[position]
		}
	}
}

// explain makes findings of the calls that were set aside.
func (w *alignment) explain(f *flight, agentAside, toolAside []bool) {
	if !slices.Contains(agentAside, true) && !slices.Contains(toolAside, true) {
		return
	}
	agentClasses, toolClasses := classify(&w.agent.calls, &w.tool.calls, w.a, request)
	w.reunite(agentClasses, newIndex(toolClasses, w.agent.count), agentAside, toolAside, func(a, t int) {
		if f.spans(a, t) && *w.agent.at(a) != *w.tool.at(t) {
			w.judge(a, t)
		} else {
			w.differ(moved, Neither, a, t)
		}
	})
	t := w.a
	for a := w.a; a < f.next; a++ {
		for agentAside[a] && t < w.tool.count && (!toolAside[t] || t < int(f.joined[a])) {
			t++
		}
		if agentAside[a] && t < w.tool.count && f.spans(a, t) {
			w.differ(otherRequest, Neither, a, t)
			agentAside[a], toolAside[t] = false, false
		}
	}
	w.unpaired(w.agent, w.tool, agentAside, w.agent.count)
	w.unpaired(w.tool, w.agent, toolAside, w.tool.count)
}
