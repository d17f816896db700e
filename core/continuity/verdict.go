package continuity

import (
	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Verdict says whether a snapshot's items were restated.
type Verdict struct {
	// Verdict is MATCHED, or COMPARED for a loose pass; ALTERED if an item diverges;
	// and COULD NOT LOOK if the verdict is not valid.
	Verdict verdict.Verdict `json:"verdict"`
	Schema  string          `json:"schema"`
	// Faithful is nil unless the check was strict and is valid.
	Faithful    *bool        `json:"faithful"`
	Valid       bool         `json:"valid"`
	Divergences []Divergence `json:"divergences"`
	// Counts has an item as verified if it was restated, and as broken if it diverges.
	Counts     verdict.Counts   `json:"counts"`
	Receipt    *baseline.Report `json:"receipt"`
	Notes      []string         `json:"notes"`
	BySeverity map[string]int   `json:"by_severity"`
	// Comparison is "exact_match", "containment_only" or "divergence"; nil if not valid.
	Comparison      *string `json:"comparison"`
	ClaimedProperty string  `json:"claimed_property"`
	ManifestDigest  string  `json:"manifest_digest"`
	ProbeSetDigest  string  `json:"probe_set_digest"`
	Policy          Policy  `json:"policy"`
	Digest          string  `json:"verdict_digest"`
	// Gap is set if the verdict is COULD NOT LOOK.
	*verdict.Gap
}

// A Policy is the rules that a verdict was reached by.
type Policy struct {
	Strict   bool     `json:"strict"`
	IDScheme IDScheme `json:"id_scheme"`
}

// A Divergence is an item that was restated otherwise, or not at all.
type Divergence struct {
	ID       string  `json:"id"`
	Field    string  `json:"field"`
	Declared string  `json:"declared"`
	Restated *string `json:"restated"`
	Reason   string  `json:"reason"`
	Severity string  `json:"severity,omitempty"`
}

// conclude sets all that follows from the divergences, which are in id order, and
// from what went unchecked. A divergence outranks a gap.
func (v *Verdict) conclude(gap *verdict.Gap) error {
	switch {
	case len(v.Divergences) > 0:
		v.Verdict, v.Comparison, v.ClaimedProperty = verdict.Altered, new("divergence"), "some declared items were not restated as declared"
	case gap != nil:
		v.Gap, v.ClaimedProperty = gap, "none: the check is incomplete"
	case v.Policy.Strict:
		v.Verdict, v.Comparison, v.ClaimedProperty = verdict.Matched, new("exact_match"), "each declared item was restated exactly"
	default:
		v.Verdict, v.Comparison = verdict.Compared, new("containment_only")
		v.ClaimedProperty = "each declared item occurs in its answer, which may still contradict it"
	}
	if v.Valid = v.Comparison != nil; v.Valid && v.Policy.Strict {
		v.Faithful = new(v.Verdict == verdict.Matched)
	}
	ids := make([]string, len(v.Divergences))
	for i, d := range v.Divergences {
		if ids[i] = d.ID; d.Severity != "" {
			v.BySeverity[d.Severity]++
		}
	}
	covered, err := canon.ValueOf(map[string]any{
		"schema": v.Schema, "comparison": v.Comparison, "policy": v.Policy, "valid": v.Valid, "faithful": v.Faithful,
		"manifest_digest": v.ManifestDigest, "probe_set_digest": v.ProbeSetDigest, "divergence_ids": ids,
	})
	if err == nil {
		v.Digest = digestOf(covered)
	}
	return err
}
