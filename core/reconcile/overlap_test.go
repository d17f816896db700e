package reconcile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A flown is a call whose request and response are one letter each. The response "-" is none.
type flown struct {
	req, resp byte
	until     int
}

// flownOf reads calls such as "ax3 by", where 3 is open_until.
func flownOf(text string) (calls []flown) {
	for word := range strings.FieldsSeq(text) {
		c := flown{req: word[0], resp: word[1]}
		_, _ = fmt.Sscan(word[2:], &c.until)
		calls = append(calls, c)
	}
	return calls
}

func flownTape(side Side, transport string, calls []flown) string {
	var rows []string
	for i, c := range calls {
		resp := digestOf(int(c.resp))
		if c.resp == '-' {
			resp = "null"
		}
		rows = append(rows, row(side, int64(i+1), digestOf(int(c.req)), fmt.Sprintf(`%s, "transport": %q, "open_until": %d`, resp, transport, c.until)))
	}
	return textOf(rows...)
}

func TestFindingsAmongCallsInFlight(t *testing.T) {
	for _, c := range []struct{ agent, tool, transports, want string }{
		{"ax2 by", "by ax", "http http", ""},
		{"ax2 by", "by ax", "stdio http", ""},
		{"ax2 by", "by ax", "http stdio", ""},
		{"ax2 by", "by ax", "stdio stdio", "ALTERED 1 /agent"},
		{"ax by", "by2 ax", "http http", "ALTERED 1 /agent"},
		{"a- by cz", "by cz a-", "http http", ""},
		{"ax3 ax2 by", "ax by ax", "http http", ""},
		{"ax2 by3 cz", "by cz ax", "http http", "ALTERED 1 /agent"},
		{"ax3 by3 cz dw", "cz bq ax dw", "http http", "ALTERED 2 /agent"},
		{"ax3 by3 cz dw", "cz qy ax dw", "http http", "ALTERED 2 /agent"},
		{"ax3 ay3 az dw", "az aq ax dw", "http http", "ALTERED 2 /agent"},
		{"ax3 by3 cz dw", "cz b- ax dw", "http http", "MISSING 2 tool/agent"},
		{"ax3 by3 cz dw5 ev", "cz ax ev dw", "http http", "MISSING 2 tool/agent"},
		{"ax3 by3 cz dw5 ev", "cz qq by ax ev dw", "http http", "MISSING 2 agent/tool"},
		{"ax2 by", "by ax ax", "http http", "MISSING 3 agent/tool"},
		{"ax2 by", "", "http http", "MISSING 1 tool/agent, MISSING 2 tool/agent"},
		{"ax2 by", "bx ay", "http http", "ALTERED 1 /agent, ALTERED 2 /agent"},
	} {
		dir, transports := t.TempDir(), strings.Fields(c.transports)
		agent, tool := flownTape(Agent, transports[0], flownOf(c.agent)), flownTape(Tool, transports[1], flownOf(c.tool))
		if got := brief(Files(atRest(t, dir, "a", agent), atRest(t, dir, "b", tool), nil)); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

// couldArrive tries every order in which the agent's calls that are left can reach the tool.
func couldArrive(agent, tool []flown, left []int) bool {
	if len(tool) == 0 {
		return len(left) == 0
	}
	for i, a := range left {
		answeredBefore := func(b int) bool { return agent[b].resp != '-' && agent[b].until <= a }
		if agent[a].req == tool[0].req && agent[a].resp == tool[0].resp && !slices.ContainsFunc(left[:i], answeredBefore) &&
			couldArrive(agent, tool[1:], slices.Delete(slices.Clone(left), i, i+1)) {
			return true
		}
	}
	return false
}

func TestOnlyOrdersThatCouldHappenMatch(t *testing.T) {
	dir, verdicts := t.TempDir(), map[bool]int{}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		agent, all := make([]flown, 2+r.IntN(7)), []int(nil)
		for i := range agent {
			agent[i], all = flown{"ab"[r.IntN(2)], "xxxyyyz-"[r.IntN(8)], i + 1 + r.IntN(4)}, append(all, i)
		}
		tool := slices.Clone(agent)
		for range r.IntN(4) {
			i, j := r.IntN(len(tool)), r.IntN(len(tool))
			tool[i], tool[j] = tool[j], tool[i]
		}
		switch i := r.IntN(len(tool)); r.IntN(12) {
		case 0:
			tool = slices.Delete(tool, i, i+1)
		case 1:
			tool = slices.Insert(tool, i, agent[0])
		case 2:
			tool[i].resp = 'x'
		}
		report := Files(atRest(t, dir, "a", flownTape(Agent, "http", agent)), atRest(t, dir, "b", flownTape(Tool, "http", tool)), nil)
		want := couldArrive(agent, tool, all)
		if verdicts[want]++; want != (report.Verdict == verdict.Matched) || want != (len(report.Findings) == 0) || want && report.Matched != int64(len(agent)) {
			t.Fatalf("seed %d: %v against %v: %s", seed, agent, tool, report.Summary())
		}
	}
	if verdicts[true] < 500 || verdicts[false] < 500 {
		t.Errorf("the cases are one-sided: %v", verdicts)
	}
}

func TestARecorderThatIsBehindCallsInFlightIsNotAccused(t *testing.T) {
	for _, c := range []struct{ agent, tool, want string }{
		{"ax3 by3", "az by ax", "bounded(the end of the agent tape)"},
		{"ax3 by3 cz", "cz", "bounded(the end of the tool tape)"},
		{"ax2", "ay", "bounded(the end of the tool tape), bounded(the end of the agent tape)"},
		{"ax2 by cz", "by cz", "MISSING 1 tool/agent"},
	} {
		dir := t.TempDir()
		agent := &tape{path: atRest(t, dir, "a", flownTape(Agent, "http", flownOf(c.agent))), name: TapeA}
		tool := &tape{path: atRest(t, dir, "b", flownTape(Tool, "http", flownOf(c.tool))), name: TapeB}
		agent.load(nil)
		tool.load(nil)
		atRest(t, dir, "a", flownTape(Agent, "http", flownOf(c.agent+" qq")))
		atRest(t, dir, "b", flownTape(Tool, "http", flownOf(c.tool+" qq")))
		if got := brief(compare(agent, tool, nil)); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
