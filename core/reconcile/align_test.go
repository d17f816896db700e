package reconcile

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

type plainCall struct {
	idx       int64
	req, resp string
}

type plainFinding struct {
	verdict         string
	at              int64
	side, indexSide Side
}

// A naive reconciler searches where the real one has an index.
type naive struct {
	findings      []plainFinding
	matched, gaps int
}

func (n *naive) find(verdict string, at int64, side, indexSide Side) {
	n.findings = append(n.findings, plainFinding{verdict, at, side, indexSide})
}

func (n *naive) number(side Side, calls []plainCall) (kept []plainCall) {
	expected := int64(1)
	for _, c := range calls {
		if c.idx < expected {
			n.find("ALTERED", c.idx, side, side)
			continue
		}
		if c.idx > expected {
			n.find("MISSING", expected, side, side)
		}
		kept, expected = append(kept, c), c.idx+1
	}
	return kept
}

func (n *naive) pair(a, t plainCall) {
	switch {
	case a.resp == t.resp && strings.Contains(a.req+a.resp, "undigestible:"):
		n.gaps++
	case a.resp == t.resp:
		n.matched++
	case a.resp == "null":
		n.find("MISSING", a.idx, Agent, Agent)
	case t.resp == "null":
		n.find("MISSING", a.idx, Tool, Agent)
	default:
		n.find("ALTERED", a.idx, Neither, Agent)
	}
}

func (n *naive) align(agent, tool []plainCall) {
	distance := func(calls []plainCall, req string) int {
		return slices.IndexFunc(calls, func(c plainCall) bool { return c.req == req })
	}
	var agentAside, toolAside []plainCall
	for len(agent) > 0 && len(tool) > 0 {
		switch da, dt := distance(agent, tool[0].req), distance(tool, agent[0].req); {
		case da == 0:
			n.pair(agent[0], tool[0])
			agent, tool = agent[1:], tool[1:]
		case da < 0 && dt < 0:
			n.find("ALTERED", agent[0].idx, Neither, Agent)
			agent, tool = agent[1:], tool[1:]
		case da > 0 && (dt < 0 || dt >= da):
			agentAside, agent = append(agentAside, agent[:da]...), agent[da:]
		default:
			toolAside, tool = append(toolAside, tool[:dt]...), tool[dt:]
		}
	}
	toolAside = append(toolAside, tool...)
	var left []plainCall
	for _, a := range append(agentAside, agent...) {
		if i := distance(toolAside, a.req); i >= 0 {
			n.find("ALTERED", a.idx, Neither, Agent)
			toolAside = slices.Delete(toolAside, i, i+1)
		} else {
			left = append(left, a)
		}
	}
	for _, a := range left {
		n.find("MISSING", a.idx, Tool, Agent)
	}
	for _, t := range toolAside {
		n.find("MISSING", t.idx, Agent, Tool)
	}
	slices.SortStableFunc(n.findings, func(f, g plainFinding) int {
		return cmp.Or(cmp.Compare(f.at, g.at), cmp.Compare(f.verdict, g.verdict))
	})
}

// randomTapes returns two damaged copies of one list of calls.
func randomTapes(r *rand.Rand, size int) (agent, tool []plainCall) {
	variety := 1 + r.IntN(2*size)
	value := func() string {
		switch n := r.IntN(variety); n % 16 {
		case 5:
			return fmt.Sprintf(`"undigestible:%d"`, n)
		case 6:
			return fmt.Sprintf(`"other %d"`, n)
		default:
			return digestOf(n)
		}
	}
	original := make([]plainCall, size)
	for i := range original {
		original[i] = plainCall{req: value(), resp: value()}
	}
	damaged := func() []plainCall {
		calls := slices.Clone(original)
		for range r.IntN(size) * r.IntN(2) {
			switch i, j := r.IntN(len(calls)), r.IntN(len(calls)); r.IntN(5) {
			case 0:
				calls = slices.Delete(calls, i, i+1)
			case 1:
				calls = slices.Insert(calls, i, plainCall{req: value(), resp: value()})
			case 2:
				calls[i], calls[j] = calls[j], calls[i]
			case 3:
				calls[i].req = value()
			default:
				calls[i].resp = []string{"null", value()}[j%2]
			}
		}
		idx := int64(0)
		for i := range calls {
			if idx++; r.IntN(40) == 0 {
				idx = max(1, idx+r.Int64N(7)-3)
			}
			calls[i].idx = idx
		}
		return calls
	}
	return damaged(), damaged()
}

func TestAlignmentEqualsTheNaiveOne(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 0))
		size := 1 + r.IntN(24)
		if seed%250 == 0 {
			size = blockSize + 500
		}
		agent, tool := randomTapes(r, size)
		var want naive
		want.align(want.number(Agent, agent), want.number(Tool, tool))

		write := func(side Side, calls []plainCall) string {
			var rows []string
			for _, c := range calls {
				rows = append(rows, row(side, c.idx, c.req, c.resp))
			}
			return atRest(t, dir, fmt.Sprint(side, seed), textOf(rows...))
		}
		report := Files(write(Agent, agent), write(Tool, tool), nil)
		got := naive{matched: int(report.Matched), gaps: len(report.Gaps)}
		for _, f := range report.Findings {
			got.find(f.Verdict().String(), f.At, f.Side, f.IndexSide)
		}
		if !slices.Equal(got.findings, want.findings) || got.matched != want.matched || got.gaps != want.gaps {
			t.Fatalf("seed %d:\ngot  %v\nwant %v", seed, got, want)
		}
		if passes := len(want.findings)+want.gaps == 0; passes != (report.Verdict == verdict.Matched) {
			t.Fatalf("seed %d: %s", seed, report.Summary())
		}
	}
}

func TestDigestsAreComparedAsStrings(t *testing.T) {
	usual := `"sha256:json-c14n:v1:` + strings.Repeat("a", 63)
	for _, c := range [][3]string{
		{usual + `a"`, usual + `\u0061"`, ""},
		{usual + `a"`, usual + `b"`, "ALTERED 1 /agent"},
		{usual + `a"`, usual + `A"`, "ALTERED 1 /agent"},
		{usual + `x"`, usual + `y"`, "ALTERED 1 /agent"},
		{`""`, "null", "MISSING 1 tool/agent"},
	} {
		dir := t.TempDir()
		agent, tool := textOf(row(Agent, 1, `"q"`, c[0])), textOf(row(Tool, 1, `"q"`, c[1]))
		if got := brief(Files(atRest(t, dir, "a", agent), atRest(t, dir, "b", tool), nil)); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestManyCallsWithoutDigestsShareAGap(t *testing.T) {
	write := func(side Side) string {
		var rows []string
		for i := range int64(maxListed + 7) {
			rows = append(rows, row(side, i+1, `"undigestible:x"`, "null"))
		}
		return atRest(t, t.TempDir(), "tape", textOf(rows...))
	}
	r := Files(write(Agent), write(Tool), nil)
	if r.Matched != 0 || len(r.Gaps) != maxListed+1 || !strings.HasPrefix(r.Gaps[maxListed].Detail, "7 more") {
		t.Errorf("%d matched, %d gaps", r.Matched, len(r.Gaps))
	}
}

func TestARecorderThatIsBehindIsNotAccused(t *testing.T) {
	dir, calls := t.TempDir(), honest(Agent, 3)
	lostSecond := []string{calls[0], row(Agent, 2, digestOf(3), digestOf(-3))}
	for want, rows := range map[string][]string{
		"bounded(the end of the agent tape)":                       calls,
		"MISSING 2 agent/tool, bounded(the end of the agent tape)": lostSecond,
	} {
		agent := &tape{path: atRest(t, dir, "a", textOf(rows...)), name: TapeA}
		tool := &tape{path: atRest(t, dir, "b", textOf(honest(Tool, 5)...)), name: TapeB}
		agent.load(nil)
		tool.load(nil)
		atRest(t, dir, "a", textOf(append(rows, row(Agent, 4, digestOf(4), digestOf(-4)))...))
		if got := brief(compare(agent, tool, nil)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
