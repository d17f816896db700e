package reconcile

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/pin"
)

func TestPins(t *testing.T) {
	agent, agentHead := chained(honest(Agent, 3)...)
	tool, toolHead := chained(honest(Tool, 3)...)
	recovered, recoveredHead := chained(append(honest(Tool, 3), `{"op": "torn_tail_recovered"}`)...)
	for _, c := range []struct {
		name, tool string
		pin        pin.Claim
		shared     bool
		want       string
	}{
		{"by side", tool, pin.Claim{Rows: 3, Chain: strings.ToUpper(toolHead), Side: "tool"}, false, "tool agrees"},
		{"wrong side", tool, pin.Claim{Rows: 3, Chain: agentHead, Side: "tool"}, false, "ALTERED 3 tool/tool, tool head_differs"},
		{"by namespace", tool, pin.Claim{Rows: 9, Namespace: new("ns-agent")}, true, "MISSING 4 agent/agent, agent short"},
		{"another ledger's", tool, pin.Claim{Rows: 9, Namespace: new("other")}, true, "empty(pin)"},
		{"either's", tool, pin.Claim{Rows: 3, Chain: toolHead, Namespace: new("other")}, false, "tool agrees"},
		{"neither's", tool, pin.Claim{Rows: 2}, false, "ALTERED 2 agent/agent, ALTERED 2 tool/tool, agent head_differs, tool head_differs"},
		{"perhaps the torn tape's", tool + "{", pin.Claim{Rows: 3, Chain: toolHead}, false, "bounded(tape_b), bounded(tape_b), tool could_not_look"},
		{"unknown side", "junk\n", pin.Claim{Rows: 3, Side: "tool"}, false, "ALTERED 1 tape_b/tape_b, tape_b tape_broken"},
		{"a recovery is a row", recovered, pin.Claim{Rows: 4, Chain: recoveredHead, Side: "tool"}, false, "tool agrees"},
		{"no rows", tool, pin.Claim{Chain: "genesis"}, false, "empty(pin)"},
	} {
		dir := t.TempDir()
		r := Files(atRest(t, dir, "a", agent), atRest(t, dir, "b", c.tool), &pin.Claims{Pins: []pin.Claim{c.pin}, Shared: c.shared})
		if got := brief(r); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
