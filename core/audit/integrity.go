package audit

import (
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Integrity is the content of integrity.json. Act on Verdict.
type Integrity struct {
	Verdict verdict.Verdict `json:"verdict"`
	Finding Finding         `json:"finding"`

	ChainOK           *bool `json:"chain_ok"` // nil if the ledger is empty or only partly checkable
	TruncationChecked bool  `json:"truncation_checked"`
	TruncationOK      *bool `json:"truncation_ok"` // nil unless a pin was compared
	OK                *bool `json:"ok"`            // repeats ChainOK

	Rows            int64         `json:"rows"`
	Chained         int64         `json:"chained"`
	FirstBreak      *ledger.Break `json:"first_break"`
	Breaks          int64         `json:"breaks"`
	UnreadableLines int64         `json:"unreadable_lines"`

	Witness Witness `json:"witness"`

	Schema        int    `json:"bundle_schema"`
	RecordsSHA256 string `json:"records_sha256"`
	// PlainSHA256 is the hash of the ledger's plain form, if that is not how it
	// is saved: UTF-8, each line trimmed and ended by LF, blank ones left out.
	PlainSHA256   string `json:"records_plain_sha256,omitempty"`
	VerifiedFile  string `json:"verified_file"`
	CheckedAt     string `json:"checked_at"`
	HowToReverify any    `json:"how_to_reverify"`

	Notes       *string `json:"instrument_notes,omitempty"`
	NotesSHA256 string  `json:"instrument_notes_sha256,omitempty"`

	Scope string `json:"verified_scope"`
}

// A Witness says what the ledger was held against, and how far to trust that.
type Witness struct {
	Kind               string  `json:"kind"`
	Identifier         *string `json:"identifier"`
	Independence       string  `json:"independence"`
	IndependenceSource string  `json:"independence_source"`
	Note               string  `json:"note"`
	// Standing is nil without a pin file.
	*pin.Standing
}

func witnessOf(pins *pin.File, namespace string, r *ledger.Report) Witness {
	if pins == nil {
		return Witness{
			Kind: "none", Independence: "none", IndependenceSource: "no_witness",
			Note: "No pin was compared, so completeness was not checked: rows could have been cut from the end, or all rewritten.",
		}
	}
	return Witness{
		Kind: "local_file", Identifier: &pins.Name, Independence: "self_asserted", IndependenceSource: "established_by_type",
		Note:     "The pin file is the exporter's own. Whoever could write the ledger may have been able to rewrite it too.",
		Standing: pins.Judge(namespace, r),
	}
}

func integrityOf(c *reading, w Witness, now string) Integrity {
	r := c.report
	i := Integrity{
		Finding: findingOf(r, w.Standing), ChainOK: r.OK, OK: r.OK,
		Rows: r.Rows, Chained: r.Chained, FirstBreak: r.FirstBreak, Breaks: r.Breaks, UnreadableLines: c.unreadable,
		Witness: w, Schema: bundleSchema, RecordsSHA256: c.sha256, VerifiedFile: recordsFile, CheckedAt: now,
		HowToReverify: howToReverify, Scope: r.Scope,
	}
	i.Verdict = i.Finding.Verdict()
	if c.plainSHA256 != c.sha256 {
		i.PlainSHA256 = c.plainSHA256
	}
	if w.Standing != nil {
		i.TruncationChecked = w.Word != pin.NoRecord
		if w.WitnessRows != nil {
			i.TruncationOK = new(w.Word == pin.Consistent)
		}
	}
	return i
}

type chainStep struct {
	Proves string `json:"what_it_proves"`
	Run    string `json:"run"`
	Note   string `json:"note"`
}

var howToReverify = struct {
	Chain        chainStep         `json:"step_1_chain"`
	Completeness map[string]string `json:"step_2_completeness_INDEPENDENT"`
	Limits       string            `json:"what_none_of_this_proves"`
}{
	chainStep{
		Proves: "No row was changed, removed or moved, unless every later chain was made again.",
		Run:    "arcaeon verify " + recordsFile,
		Note:   `Run it in this folder. "arcaeon audit verify ." also holds the file against the hash and the pin stated here.`,
	},
	map[string]string{
		"unavailable": "This bundle names no independent witness. Hold " + recordsFile +
			" against a pin or checkpoint that you got earlier, or from someone other than the exporter.",
	},
	"That a row is accurate, that every action was logged, who wrote a row, or that its time is right.",
}
