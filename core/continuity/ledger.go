package continuity

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const snapshotKind = "continuity_snapshot"

// AppendTo records the snapshot's digests with w, and notes in s where: path is
// that of w's ledger.
func (s *Snapshot) AppendTo(w *ledger.Writer, path string) error {
	chain, err := w.Append(struct {
		Kind     string          `json:"kind"`
		Label    string          `json:"label"`
		Manifest string          `json:"manifest_digest"`
		Probes   string          `json:"probe_set_digest"`
		Mean     *baseline.Float `json:"aggregate_mean"`
		Snapshot string          `json:"snapshot_digest"`
	}{snapshotKind, s.Label, s.ManifestDigest, s.ProbeSetDigest, s.reg.Aggregate.Mean, s.Digest})
	if err == nil {
		s.LedgerChain, s.LedgerPath = &chain, &path
	}
	return err
}

// recordedIn returns nil if the ledger at path verifies and has a row for s. That
// is what catches a snapshot rewritten together with its digests.
func (s *Snapshot) recordedIn(path string) error {
	var recorded, contradicted bool
	r := ledger.VerifyFile(path, ledger.Options{
		Select: func(row canon.Value) bool { return row.Get("kind").Text() == snapshotKind },
		Each: func(l *ledger.Line) error {
			if !l.Selected {
				return nil
			}
			row := l.Value()
			whole := row.Get("snapshot_digest") // rows of the Python release lack it
			same := row.Get("manifest_digest").Text() == s.ManifestDigest && row.Get("probe_set_digest").Text() == s.ProbeSetDigest &&
				(whole.Unset() || whole.Text() == s.Digest)
			recorded = recorded || same
			contradicted = contradicted || !same && s.LedgerChain != nil && *s.LedgerChain == string(l.Chain)
			return nil
		},
	})
	switch {
	case r.Verdict == verdict.Broken:
		return verdict.Refusal(fmt.Sprintf("the ledger %s is broken: %v", path, r.FirstBreak))
	case r.Verdict != verdict.Verified:
		return r.AsError()
	case contradicted:
		return verdict.Refusal("the snapshot was changed after it was taken: its row in " + path + " has other digests")
	case !recorded:
		return (&verdict.Gap{
			LookedFor: "the snapshot's row", Where: path, Reason: verdict.ReasonNameNotFound,
			Detail: path + " has no row for this snapshot; give the ledger that it was taken with",
		}).AsError()
	}
	return nil
}

// AppendTo records the verdict, without any answer, and returns the row's chain.
func (v *Verdict) AppendTo(w *ledger.Writer) (chain string, err error) {
	return w.Append(struct {
		Kind        string  `json:"kind"`
		Label       string  `json:"label"`
		Manifest    string  `json:"manifest_digest"`
		Faithful    *bool   `json:"faithful"`
		Valid       bool    `json:"valid"`
		Divergences int     `json:"n_divergences"`
		Schema      string  `json:"schema"`
		Comparison  *string `json:"comparison"`
		Policy      Policy  `json:"policy"`
		Digest      string  `json:"verdict_digest"`
	}{"continuity_verify", v.Receipt.AgainstLabel, v.ManifestDigest, v.Faithful, v.Valid, len(v.Divergences), v.Schema, v.Comparison, v.Policy, v.Digest})
}
