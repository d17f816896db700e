package reconcile

import (
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// maxListed is how many pairs without digests get a gap of their own.
const maxListed = 1000

// An alignment walks the two tapes side by side.
type alignment struct {
	*Report
	agent, tool *tape
	a, t        int // the cursors
	undigested  int
}

func (r *Report) align(agent, tool *tape) {
	w := alignment{Report: r, agent: agent, tool: tool}
	// Tapes that agree need no index.
	for w.more() && agent.at(w.a).req == tool.at(w.t).req {
		w.pair()
	}
	if w.a < agent.count || w.t < tool.count {
		w.diverge()
	}
	if unlisted := w.undigested - maxListed; unlisted > 0 {
		w.noDigest("%d more calls have no digest, and were not compared", unlisted)
	}
}

func (w *alignment) more() bool { return w.a < w.agent.count && w.t < w.tool.count }

// pair judges the calls at the cursors, whose requests are equal, and moves on.
func (w *alignment) pair() {
	switch a, t := w.agent.at(w.a), w.tool.at(w.t); {
	case a.resp == t.resp && a.req[0] != standsIn && a.resp[0] != standsIn:
		w.Matched++
	case a.resp == t.resp:
		if w.undigested++; w.undigested <= maxListed {
			w.noDigest("call %d has a request or response with no digest, so it was not compared", w.agent.idx(w.a))
		}
	case a.resp[0] == null:
		w.differ(noResponse, Agent, w.a, w.t)
	case t.resp[0] == null:
		w.differ(noResponse, Tool, w.a, w.t)
	default:
		w.differ(otherResponse, Neither, w.a, w.t)
	}
	w.a, w.t = w.a+1, w.t+1
}

func (w *alignment) differ(c cause, side Side, a, t int) {
	w.add(Finding{At: w.agent.idx(a), Side: side, IndexSide: Agent, cause: c, other: w.tool.idx(t)})
}

func (w *alignment) noDigest(format string, n any) {
	w.addGap("a digest to compare", w.agent.path, verdict.ReasonUnreadable, format, n)
}

// diverge aligns the rest of the tapes, from their first difference.
func (w *alignment) diverge() {
	from := w.a
	agentClasses, toolClasses := classify(&w.agent.calls, &w.tool.calls, from)
	agents, tools := newIndex(agentClasses, w.agent.count), newIndex(toolClasses, w.agent.count)
	ahead := func(position int) bool { return position >= from }
	agents.fill(ahead)
	tools.fill(ahead)

	agentAside, toolAside := make([]bool, w.agent.count), make([]bool, w.tool.count)
	aside := 0
	setAside := func(marks []bool, start, end int) int {
		for i := start; i < end; i++ {
			marks[i] = true
		}
		aside += end - start
		return end
	}
	for w.more() {
		if agentClasses[w.a] == toolClasses[w.t] {
			w.pair()
			continue
		}
		switch a, t := agents.seek(toolClasses[w.t], w.a), tools.seek(agentClasses[w.a], w.t); {
		case a == none && t == none:
			w.differ(otherRequest, Neither, w.a, w.t)
			w.a, w.t = w.a+1, w.t+1
		case a != none && (t == none || t-w.t >= a-w.a):
			w.a = setAside(agentAside, w.a, a)
		default:
			w.t = setAside(toolAside, w.t, t)
		}
	}
	setAside(agentAside, w.a, w.agent.count)
	setAside(toolAside, w.t, w.tool.count)
	w.Findings = slices.Grow(w.Findings, aside)

	tools.fill(func(position int) bool { return toolAside[position] })
	for a, isAside := range agentAside {
		if !isAside {
			continue
		}
		if t := tools.take(agentClasses[a]); t != none {
			w.differ(moved, Neither, a, t)
			agentAside[a], toolAside[t] = false, false
		}
	}
	w.unpaired(w.agent, w.tool, agentAside, w.a)
	w.unpaired(w.tool, w.agent, toolAside, w.t)
}

// unpaired reports the marked calls of has as missing from lacks. Those from
// end on lie past the end of lacks, whose recorder may merely be behind.
func (w *alignment) unpaired(has, lacks *tape, marks []bool, end int) {
	if slices.Contains(marks[end:], true) && lacks.growing() {
		w.addGap(fmt.Sprintf("the end of the %v tape", lacks.name), lacks.path, verdict.ReasonBounded,
			"it is still being written, and had not reached the %v tape's call %d; reconcile again when both are at rest",
			has.name, has.idx(end))
		marks = marks[:end]
	}
	for position, marked := range marks {
		if marked {
			w.add(Finding{At: has.idx(position), Side: lacks.name, IndexSide: has.name, cause: noCall})
		}
	}
}
