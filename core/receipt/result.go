package receipt

import (
	"encoding/json"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Result is what was found of one receipt. As JSON it is the output of
// "arcaeon receipt verify". Act on Verdict: only verdict.Verified is a pass.
type Result struct {
	Path    string
	Verdict verdict.Verdict
	Reason  string // why it is no pass
	// Err is set if the file is no receipt at all. The fields below are then void.
	Err error

	Digest     string // as the receipt states it
	DigestOK   bool
	LedgerPath string // the file that was read, or ""
	Ledger     LedgerCheck
	Anchor     AnchorCheck
	Witness    WitnessCheck
	Signature  SignatureCheck
	// OnlyLacksLedger is true if all is well, except that no ledger was named or found.
	OnlyLacksLedger bool

	wanted, chain string // the ledger to read, and the receipt's chain in it
	row           int64

	digestFault, ledgerFault string
	lossy                    bool
	stranger                 bool     // the ledger beside it may not be its own
	strays                   []string // keys that the format does not have
}

// Count sums up results.
func Count(results []*Result) (counts verdict.Counts) {
	for _, r := range results {
		counts.Add(r.Verdict)
	}
	return counts
}

// Machine returns the verdict as reports and archives spell it.
func (r *Result) Machine() string {
	switch r.Verdict {
	case verdict.Verified:
		return "ok"
	case verdict.Broken:
		return "FAIL"
	}
	return "undetermined"
}

// AnchorLabel returns the anchor's status if it was checked, or else what the
// receipt claims, marked as such. It is "" if no anchor was asked for.
func (r *Result) AnchorLabel() string {
	switch {
	case r.Anchor.Status != NotChecked:
		return r.Anchor.Status
	case r.Anchor.Claimed == "" || r.Anchor.Claimed == statusSkipped:
		return ""
	case !isWord(r.Anchor.Claimed):
		return "other(claimed)"
	}
	return r.Anchor.Claimed + "(claimed)"
}

// MarshalJSON returns the report.
func (r *Result) MarshalJSON() ([]byte, error) {
	type issuer struct {
		Verdict string `json:"verdict"`
		Note    string `json:"note"`
	}
	claims, notes := []string{"who issued it, and when", "that the checks were made as it says"}, []string{}
	if r.Witness.Verdict == claimed {
		claims = append(claims, "what it says of a witness")
	}
	if r.Anchor.Status == NotChecked && r.AnchorLabel() != "" {
		claims = append(claims, "what it says of an anchor")
	}
	if r.Signature.Verdict == CouldNotLook {
		claims = append(claims, "its signature")
	}
	if r.Reason != "" {
		notes = append(notes, r.Reason)
	}
	for _, key := range r.strays {
		notes = append(notes, fmt.Sprintf("the key %.80q is outside the body, so nothing vouches for it", key))
	}
	return json.Marshal(struct {
		OK        bool            `json:"ok"`
		Verdict   verdict.Verdict `json:"verdict"`
		DigestOK  bool            `json:"body_digest_ok"`
		Ledger    LedgerCheck     `json:"ledger"`
		Anchor    AnchorCheck     `json:"anchor"`
		Witness   WitnessCheck    `json:"witness"`
		Signature SignatureCheck  `json:"attestation_signature"`
		Issuer    issuer          `json:"issuer"`
		Claimed   []string        `json:"claimed"`
		Notes     []string        `json:"notes"`
	}{
		r.Verdict == verdict.Verified, r.Verdict, r.DigestOK, r.Ledger, r.Anchor, r.Witness, r.Signature,
		issuer{claimed, "a receipt has no issuer signature: it is from whoever can write its ledger"}, claims, notes,
	})
}
