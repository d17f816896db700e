package pin

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Word says how a ledger stands against the pins of a namespace.
type Word string

// The words. The first that fits applies.
const (
	WitnessBroken Word = "witness_broken" // the pin file has a fault
	LocalBroken   Word = "local_broken"   // the ledger has a break
	NoRecord      Word = "no_record"      // there is no pin to compare
	Truncated     Word = "truncated"
	Rewritten     Word = "rewritten"
	Consistent    Word = "consistent" // later rows are allowed
)

// A Standing is the result of [File.Judge], as audit bundles record it.
type Standing struct {
	Namespace string `json:"namespace"`
	Word      Word   `json:"verdict"`
	Detail    string `json:"detail"`
	// These are set if a pin was compared, and are of the one that decided.
	WitnessRows  *int64  `json:"witness_rows"`
	WitnessChain *string `json:"witness_chain"`
	LocalRows    *int64  `json:"local_rows"`
	// SelfIntegrity is the state of the pin file's own chain: "verified",
	// "broken", or "unestablished" if it has legacy pins or none.
	SelfIntegrity string `json:"self_integrity"`
	// Pin is the namespace's last record.
	Pin json.RawMessage `json:"pin,omitempty"`
}

// Keeping returns opts, set so that the report can be given to [File.Judge].
func (f *File) Keeping(namespace string, opts ledger.Options) ledger.Options {
	return keeping(opts, f.in(namespace))
}

// Judge holds a ledger against the last pin of a namespace and, if that agrees,
// against the earlier ones. r must come from options that went through
// [File.Keeping].
func (f *File) Judge(namespace string, r *ledger.Report) *Standing {
	s := &Standing{Namespace: namespace, Word: NoRecord, SelfIntegrity: f.selfIntegrity()}
	if f.Gap == nil {
		s.Pin = f.records[namespace]
	}
	switch pins := f.in(namespace); {
	case s.SelfIntegrity == "broken":
		s.Word, s.Detail = WitnessBroken, "the pin file cannot be relied on: "+f.Gap.Detail
	case r.Breaks > 0:
		s.Word, s.Detail = LocalBroken, fmt.Sprintf("the ledger has a break, so no pin was compared: %v", r.FirstBreak)
	case f.Gap != nil:
		s.Detail = "the pin file is absent; check the path"
	case len(f.Pins) == 0:
		s.Detail = "the pin file holds no pins"
	case len(pins) == 0:
		s.Detail = fmt.Sprintf("the pin file has no pin for %q, only for %s", namespace, f.Namespaces())
	default:
		s.hold(pins, r)
	}
	return s
}

func (f *File) selfIntegrity() string {
	switch {
	case f.Gap != nil && f.Gap.Reason != verdict.ReasonMissing:
		return "broken"
	case len(f.Pins) == 0 || slices.ContainsFunc(f.Pins, func(p Pin) bool { return p.Self == "" }):
		return "unestablished"
	}
	return "verified"
}

func (s *Standing) hold(pins []Pin, r *ledger.Report) {
	late := lateDeclarations(r.Declared)
	deciding := pins[len(pins)-1]
	s.Word, s.Detail = judge(deciding, r, late)
	for _, p := range pins[:len(pins)-1] {
		if s.Word != Consistent {
			break
		}
		if word, detail := judge(p, r, late); word == Truncated || word == Rewritten {
			s.Word, s.Detail, deciding = word, detail, p
		}
	}
	if s.Word != NoRecord {
		s.WitnessRows, s.WitnessChain, s.LocalRows = &deciding.Rows, &deciding.Chain, &r.Rows
	}
}

func judge(p Pin, r *ledger.Report, late []ledger.Declaration) (Word, string) {
	if p.Rows < 1 || !p.wellFormed() {
		return NoRecord, "the last pin lacks a row count of 1 or more, or a chain of 32 hex digits; pin the ledger again"
	}
	switch c := compare(r, p, late); {
	case c.Truncated:
		return Truncated, c.finding(r.Rows)
	case c.Rewritten && c.Chain == nil:
		return Truncated, fmt.Sprintf("truncated: row %d was pinned, but has no chain", p.Rows)
	case c.Rewritten:
		return Rewritten, c.finding(r.Rows)
	case c.AtPin == nil || c.Matches == nil:
		return NoRecord, "the last pin covers no chained row that was read; pin the ledger again"
	}
	return Consistent, fmt.Sprintf("row %d has the chain that was pinned; later rows, which no pin covers: %d", p.Rows, r.Rows-p.Rows)
}
