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
	ordered := agent.count // the calls before this cannot have been overtaken
	if (agent.overHTTP || tool.overHTTP) && len(agent.overlaps) > 0 {
		ordered = agent.overlaps[0].position
	}
	// Tapes that agree need no index.
	for w.a < ordered && w.more() && agent.at(w.a).req == tool.at(w.t).req {
		w.pair()
	}
	if ordered < agent.count {
		w.divergeInFlight()
	} else if w.a < agent.count || w.t < tool.count {
		w.diverge()
	}
	if unlisted := w.undigested - maxListed; unlisted > 0 {
		w.noDigest("%d more calls have no digest, and were not compared", unlisted)
	}
}

func (w *alignment) more() bool { return w.a < w.agent.count && w.t < w.tool.count }

// pair judges the calls at the cursors, whose requests are equal, and moves on.
func (w *alignment) pair() {
	w.judge(w.a, w.t)
	w.a, w.t = w.a+1, w.t+1
}

// judge compares the responses of two calls whose requests are equal.
func (w *alignment) judge(a, t int) {
	switch sent, got := w.agent.at(a), w.tool.at(t); {
	case sent.resp == got.resp && sent.req[0] != standsIn && sent.resp[0] != standsIn:
		w.Matched++
	case sent.resp == got.resp:
		if w.undigested++; w.undigested <= maxListed {
			w.noDigest("call %d has a request or response with no digest, so it was not compared", w.agent.idx(a))
		}
	case sent.resp[0] == null:
		w.differ(noResponse, Agent, a, t)
	case got.resp[0] == null:
		w.differ(noResponse, Tool, a, t)
	default:
		w.differ(otherResponse, Neither, a, t)
	}
}

func (w *alignment) differ(c cause, side Side, a, t int) {
	w.add(Finding{At: w.agent.idx(a), Side: side, IndexSide: Agent, cause: c, other: w.tool.idx(t)})
}

func (w *alignment) noDigest(format string, n any) {
	w.addGap("a digest to compare", w.agent.path, verdict.ReasonUnreadable, format, n)
}

// diverge aligns the rest of the tapes, from their first difference.
func (w *alignment) diverge() {
	agentClasses, toolClasses := classify(&w.agent.calls, &w.tool.calls, w.a, request)
	agents, tools := newIndexes(agentClasses, toolClasses, w.a)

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

	w.reunite(agentClasses, tools, agentAside, toolAside, func(a, t int) { w.differ(moved, Neither, a, t) })
	w.unpaired(w.agent, w.tool, agentAside, w.a)
	w.unpaired(w.tool, w.agent, toolAside, w.t)
}

// reunite gives each marked call of the agent's the first marked one of the
// tool's in its class, and unmarks the two.
func (w *alignment) reunite(agentClasses []int32, tools *index, agentAside, toolAside []bool, found func(a, t int)) {
	tools.fill(func(position int) bool { return toolAside[position] })
	for a, isAside := range agentAside {
		if !isAside {
			continue
		}
		if t := tools.take(agentClasses[a]); t != none {
			found(a, t)
			agentAside[a], toolAside[t] = false, false
		}
	}
}

// unpaired reports the marked calls of has as missing from lacks. Those from
// end on lie past the end of lacks, whose recorder may merely be behind.
func (w *alignment) unpaired(has, lacks *tape, marks []bool, end int) {
	if slices.Contains(marks[end:], true) && w.behind(has, lacks, end) {
		marks = marks[:end]
	}
	for position, marked := range marks {
		if marked {
			w.add(Finding{At: has.idx(position), Side: lacks.name, IndexSide: has.name, cause: noCall})
		}
	}
}

// behind adds a gap, and returns true, if lacks may yet get the call at position on has.
func (w *alignment) behind(has, lacks *tape, position int) bool {
	if !lacks.growing() {
		return false
	}
	w.addGap(fmt.Sprintf("the end of the %v tape", lacks.name), lacks.path, verdict.ReasonBounded,
		"it is still being written, and had not reached the %v tape's call %d; reconcile again when both are at rest",
		has.name, has.idx(position))
	return true
}
