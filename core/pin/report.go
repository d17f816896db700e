package pin

import (
	"encoding/json"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Report is a ledger's report with its pins taken into account. As JSON it is
// the output of "arcaeon verify --witness".
type Report struct {
	*ledger.Report
	// Since is nil if the ledger could not be read.
	Since *Since
}

// MarshalJSON puts since_pin in its documented place, ahead of the last two keys.
func (r *Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		*ledger.Report
		Since             *Since   `json:"since_pin,omitempty"`
		TruncationChecked bool     `json:"truncation_checked"`
		Notes             []string `json:"notes"`
	}{r.Report, r.Since, r.TruncationChecked, r.Notes})
}

// Since is how a ledger stands against the pins of one namespace.
type Since struct {
	// RowsSincePin counts the rows that the latest pin does not cover. It is
	// negative if rows are missing, and nil if there is no usable pin.
	RowsSincePin *int64 `json:"rows_since_pin"`
	Namespace    string `json:"namespace,omitempty"`
	// Comparison is that of the latest pin.
	*Comparison

	// Truncated and Rewritten are true if any pin shows it.
	Truncated bool `json:"truncated,omitempty"`
	Rewritten bool `json:"rewritten,omitempty"`

	PinsCompared int           `json:"pins_compared,omitempty"`
	EarlierPin   *Comparison   `json:"earlier_pin,omitempty"` // the first that disagrees
	Equivocation *Equivocation `json:"equivocation,omitempty"`

	// Reason and Detail say why no chain was compared, if none was.
	Reason verdict.Reason `json:"reason_word,omitempty"`
	Detail string         `json:"reason,omitempty"`
}

// A Comparison is one pin held against a ledger.
type Comparison struct {
	PinnedRows  int64  `json:"pinned_rows"`
	PinnedChain string `json:"pinned_chain"`
	// AtPin is nil if the ledger does not reach the pinned row.
	*AtPin
	Truncated bool `json:"truncated,omitempty"`
	Rewritten bool `json:"rewritten,omitempty"`
	// DeclaredLine is a pinned line whose break was declared after the pin was
	// taken. That makes the pin Rewritten, although its chain matches.
	DeclaredLine int64 `json:"declared_line,omitempty"`
}

// AtPin is what the ledger holds at a pinned row.
type AtPin struct {
	Chain   *string `json:"chain_at_pin"`  // nil if the row has none
	Matches *bool   `json:"chain_matches"` // nil if there was nothing to compare
}

// An Equivocation is two or more histories pinned at one length.
type Equivocation struct {
	Rows   int64    `json:"rows"`
	Chains []string `json:"chains"`
}
