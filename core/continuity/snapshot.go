package continuity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

const snapshotSchema = "arcaeon-continuity:snapshot:v1"

// A Snapshot is a manifest with its probes, answered by the manifest itself. As
// JSON it is the snapshot file. Get one from [Take], [ParseSnapshot] or
// [ReadSnapshot].
type Snapshot struct {
	Schema         string           `json:"schema"`
	Label          string           `json:"label"`
	Manifest       json.RawMessage  `json:"manifest"`
	ManifestDigest string           `json:"manifest_digest"`
	Probes         []baseline.Probe `json:"probes"`
	ProbeSetDigest string           `json:"probe_set_digest"`
	Registration   json.RawMessage  `json:"registration"`
	LedgerChain    *string          `json:"ledger_chain"`
	LedgerPath     *string          `json:"ledger_path"`
	CreatedAt      string           `json:"created_at"`
	IDScheme       IDScheme         `json:"id_scheme"`
	Digest         string           `json:"digest"`

	manifest canon.Value
	set      *baseline.Set
	reg      *baseline.Registration
}

// Take returns the snapshot of m. label defaults to "continuity", and scheme to
// [ByIndex]. It writes nothing.
func Take(m *Manifest, label string, scheme IDScheme) (*Snapshot, error) {
	if scheme = cmp.Or(scheme, ByIndex); scheme != ByIndex && scheme != ByContent {
		return nil, fmt.Errorf("the id scheme %q is neither %s nor %s", scheme, ByIndex, ByContent)
	}
	if len(m.items) == 0 {
		return nil, errors.New("the manifest declares nothing; give it a field with a value")
	}
	set, err := baseline.NewSet(m.probes(scheme))
	if err != nil {
		return nil, fmt.Errorf("%w; give each item of the manifest its own", err)
	}
	s := &Snapshot{
		Schema: snapshotSchema, Label: cmp.Or(label, "continuity"), Manifest: m.value.Raw(), ManifestDigest: digestOf(m.value),
		Probes: set.Probes, ProbeSetDigest: set.Digest, CreatedAt: time.Now().UTC().Format(ledger.TimeLayout), IDScheme: scheme,
		manifest: m.value, set: set,
	}
	run := baseline.Run{Runner: baseline.Func("manifest-declared", func(_ context.Context, p baseline.Probe) (string, error) {
		return declared(p), nil
	})}
	if s.reg, err = run.Register(context.Background(), s.Label, set, baseline.V2); err != nil {
		return nil, err
	}
	if s.Registration, err = json.Marshal(s.reg); err != nil {
		return nil, err
	}
	file, err := canon.ValueOf(s) // which also shows that it can be read back
	if err != nil {
		return nil, fmt.Errorf("its snapshot would be %w", err)
	}
	s.Digest = s.digest(file.Get("registration"))
	return s, nil
}

// HasField reports whether the manifest has the key.
func (s *Snapshot) HasField(key string) bool {
	for field := range s.manifest.Members() {
		if field == key {
			return true
		}
	}
	return false
}

// declared returns the answer that a probe expects.
func declared(p baseline.Probe) string {
	scoring, err := canon.Parse(p.Scoring)
	if err != nil {
		return ""
	}
	return scoring.Root().Get("answer").Text()
}

func compacted(v canon.Value) []byte { return canon.Form{Compact: true}.Append(nil, v) }

func digestOf(v canon.Value) string { return canon.DigestCanonical(compacted(v)) }

// digest hashes the registration as it is stored. The keys are in canonical order.
func (s *Snapshot) digest(registration canon.Value) string {
	text := func(s string) []byte { return canon.AppendString(nil, s) }
	head := []byte{'{'}
	if s.IDScheme != ByIndex {
		head = fmt.Appendf(head, `"id_scheme":%s,`, text(string(s.IDScheme)))
	}
	head = fmt.Appendf(head, `"manifest_digest":%s,"probe_set_digest":%s,"registration_aggregate":%s,"registration_items":`,
		text(s.ManifestDigest), text(s.ProbeSetDigest), compacted(registration.Get("aggregate")))
	return canon.DigestCanonical(head, compacted(registration.Get("items")), fmt.Appendf(nil, `,"schema":%s}`, text(s.Schema)))
}
