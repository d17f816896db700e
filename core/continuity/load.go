package continuity

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// parseObject returns the JSON object in text, if it has one value to hash.
func parseObject(text []byte) (canon.Value, error) {
	v, err := canon.ParseObject(text, canon.InvalidUTF8|canon.DuplicateKey|canon.LoneSurrogate|canon.NonFinite)
	if _, syntax := errors.AsType[*canon.SyntaxError](err); syntax {
		err = fmt.Errorf("%w; give one JSON object, with no comment, code fence or final comma", err)
	} else if errors.Is(err, canon.ErrNotObject) {
		err = fmt.Errorf(`%w; give {"NAME": VALUE, ...}`, err)
	}
	return v, err
}

func readObject(path string) (canon.Value, error) {
	text, err := durable.ReadText(path, canon.MaxSize)
	if err != nil {
		return canon.Value{}, err
	}
	return parseObject(text)
}

// unread turns any error but a refusal into a *verdict.GapError.
func unread(lookedFor, path string, err error) error {
	if _, changed := errors.AsType[verdict.Refusal](err); err == nil || changed {
		return err
	} else if _, ok := errors.AsType[*fs.PathError](err); ok {
		return verdict.FileGap(lookedFor, path, err).AsError()
	}
	return (&verdict.Gap{LookedFor: lookedFor, Where: path, Reason: verdict.ReasonUnreadable, Detail: err.Error()}).AsError()
}

// ParseSnapshot reads a snapshot, and recomputes every digest in it. If one
// differs, the error is a [verdict.Refusal].
func ParseSnapshot(text []byte) (*Snapshot, error) {
	v, err := parseObject(text)
	if err != nil {
		return nil, err
	}
	return load(v)
}

// ReadSnapshot is [ParseSnapshot] for a file. Any error but a [verdict.Refusal]
// is a *verdict.GapError.
func ReadSnapshot(path string) (s *Snapshot, err error) {
	v, err := readObject(path)
	if err == nil {
		s, err = load(v)
	}
	return s, unread("a snapshot", path, err)
}

func load(v canon.Value) (s *Snapshot, err error) {
	manifest, registration := v.Get("manifest"), v.Get("registration")
	if v.Get("schema").Text() != snapshotSchema || manifest.Kind() != canon.Object || v.Get("digest").Kind() != canon.String {
		return nil, errors.New(`it lacks a snapshot's "schema", "manifest" or "digest"; give what "continuity snapshot" wrote`)
	}
	optional := func(key string) *string {
		if v.Get(key).Unset() {
			return nil
		}
		return new(v.Get(key).Text())
	}
	s = &Snapshot{
		Schema: snapshotSchema, Label: v.Get("label").Text(), Manifest: manifest.Raw(), ManifestDigest: digestOf(manifest),
		Registration: registration.Raw(), LedgerChain: optional("ledger_chain"), LedgerPath: optional("ledger_path"),
		CreatedAt: v.Get("created_at").Text(), IDScheme: cmp.Or(IDScheme(v.Get("id_scheme").Text()), ByIndex), manifest: manifest,
	}
	for stored := range v.Get("probes").Items() {
		p, err := baseline.ParseProbe(stored)
		if err != nil {
			return nil, fmt.Errorf("probe %d: %w", len(s.Probes)+1, err)
		}
		s.Probes = append(s.Probes, p)
	}
	if s.set, err = baseline.NewSet(s.Probes); err != nil {
		return nil, err
	}
	if s.reg, err = baseline.ParseRegistration(registration); err != nil {
		return nil, fmt.Errorf("its registration: %w", err)
	}
	s.ProbeSetDigest = s.set.Digest
	s.Digest = s.digest(registration)
	if changed := s.changedPart(v); changed != "" {
		return nil, verdict.Refusal("the snapshot was changed after it was taken: " + changed)
	}
	return s, nil
}

// changedPart holds what s recomputed against what its file states.
func (s *Snapshot) changedPart(stated canon.Value) string {
	switch {
	case stated.Get("manifest_digest").Text() != s.ManifestDigest:
		return "manifest_digest does not recompute"
	case stated.Get("probe_set_digest").Text() != s.ProbeSetDigest:
		return "probe_set_digest does not recompute"
	case s.reg.ProbeSetDigest != s.ProbeSetDigest || !s.reg.Covers(s.set):
		return "the registration is of other probes"
	case stated.Get("digest").Text() != s.Digest:
		return "digest does not recompute"
	case s.reg.Edited():
		return "the registration's items_digest does not recompute"
	}
	return ""
}
