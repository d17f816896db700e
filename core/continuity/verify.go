package continuity

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Check says how a snapshot is verified.
type Check struct {
	// Run's Runner restates the items: [Answers], a [baseline.Command], or any other.
	baseline.Run
	// Loose accepts an answer that merely contains the declared value.
	Loose bool
	// Ledger, if set, is the path of a ledger that must vouch for the snapshot.
	Ledger string
	// Severity has a label for the divergences of a field.
	Severity map[string]string
}

// Verify has the snapshot's probes answered. It writes nothing. If c.Ledger does
// not vouch for s, nothing is asked, and the error is a [verdict.Refusal] or a
// *verdict.GapError.
func (s *Snapshot) Verify(ctx context.Context, c Check) (*Verdict, error) {
	v := &Verdict{
		Schema: "arcaeon-continuity:verdict:v1", Divergences: []Divergence{}, Notes: []string{}, BySeverity: map[string]int{},
		ManifestDigest: s.ManifestDigest, ProbeSetDigest: s.ProbeSetDigest, Policy: Policy{!c.Loose, s.IDScheme},
	}
	vouched := &baseline.ChainCheck{Ran: true, Status: "verified", Detail: "the ledger verifies, and has the snapshot's digests"}
	if c.Ledger == "" {
		v.Notes = append(v.Notes, "no ledger was consulted, so a snapshot rewritten together with its digests would not be seen")
	} else if err := s.recordedIn(c.Ledger); err != nil {
		return nil, err
	}
	if v.Receipt = baseline.Mismatch(s.reg, s.set); v.Receipt != nil {
		v.Counts.CouldNotLook = len(s.set.Probes)
		return v, v.conclude(&verdict.Gap{LookedFor: "a registration to compare with", Where: s.Label, Reason: verdict.ReasonUnreadable, Detail: v.Receipt.Reason})
	}
	items, err := c.Items(ctx, s.set, s.reg.Semantics)
	if err != nil {
		return nil, err
	}
	if v.Receipt = baseline.Diff(s.reg, items, c.Runner.Describe()); c.Ledger != "" {
		v.Receipt.ChainCheck = vouched
	}
	if answers, ok := c.Runner.(Answers); ok && answers.strays(s.set) > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf(`%d of the answers have an id that is not among the snapshot's "probes"`, answers.strays(s.set)))
	}
	return v, v.conclude(s.judge(v, c, items))
}

// judge counts each item into v, and returns the gap if the runner failed on any.
func (s *Snapshot) judge(v *Verdict, c Check, items []baseline.Item) (gap *verdict.Gap) {
	flipped, fields := map[string]bool{}, maps.Collect(s.manifest.Members())
	for _, flip := range v.Receipt.Flips {
		flipped[flip.ID] = true
	}
	asRead := strings.NewReplacer()
	if _, ok := c.Runner.(baseline.Command); ok { // whose answers have only LF
		asRead = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	}
	for i, item := range items {
		want := declared(s.set.Probes[i])
		equal := item.Output != nil && strings.TrimSpace(*item.Output) == strings.TrimSpace(asRead.Replace(want))
		var reason string
		switch {
		case item.Error == errNotRestated.Error():
			reason = item.Error
		case item.Output == nil:
			if v.Counts.CouldNotLook++; gap == nil {
				gap = &verdict.Gap{LookedFor: "an answer to each probe", Where: item.ID, Reason: verdict.ReasonBounded, Detail: item.ID + " went unanswered: " + item.Error}
				v.Notes = append(v.Notes, gap.Detail)
			}
			continue
		case flipped[item.ID] || !equal && *item.Score == 0: // a value such as "" scores 0 both times
			reason = "the answer does not have the declared value"
		case !equal && !c.Loose:
			reason = "the answer has the declared value, but is not exactly that"
		default:
			v.Counts.Verified++
			continue
		}
		field := fieldOf(item.ID, fields)
		v.Counts.Broken++
		v.Divergences = append(v.Divergences, Divergence{item.ID, field, want, item.Output, reason, c.Severity[field]})
	}
	return gap
}

// fieldOf returns the key of the manifest that a probe's id was made from. Keys
// may have colons of their own.
func fieldOf(id string, fields map[string]canon.Value) string {
	if whole, ok := fields[id]; ok && whole.Kind() != canon.Array {
		return id
	}
	for end := strings.LastIndexByte(id, ':'); end >= 0; end = strings.LastIndexByte(id[:end], ':') {
		if fields[id[:end]].Kind() == canon.Array {
			return id[:end]
		}
	}
	return id
}
