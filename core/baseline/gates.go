package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The statuses of a [ChainCheck] that let a comparison go on.
const (
	noLedger    = "skipped_no_ledger_path"
	rowPredates = "skipped_row_predates_items_digest"
	verified    = "verified"
)

// A ChainCheck says whether a ledger vouches for the registration.
type ChainCheck struct {
	Ran    bool   `json:"ran"`
	Status string `json:"status"`
	Detail string `json:"detail"`
}

// Invalid describes a comparison that was refused before any probe ran.
type Invalid struct {
	Kind string `json:"invalid_kind,omitempty"` // empty if the probes changed
	sides

	rowSuffix string
}

type sides struct {
	RegisteredDigest    string     `json:"registered_probe_set_digest"`
	CurrentDigest       string     `json:"current_probe_set_digest"`
	RegisteredSemantics *Semantics `json:"registered_scoring_semantics"`
	CurrentSemantics    Semantics  `json:"current_scoring_semantics"`
}

func invalid(reg *Registration, set *Set, v verdict.Verdict, kind, rowSuffix, reason string) *Report {
	r := newReport(reg)
	r.Verdict, r.Reason, r.Invalid = v, reason, &Invalid{kind, sides{reg.ProbeSetDigest, set.Digest, nil, V2}, rowSuffix}
	if reg.Semantics != "" {
		r.RegisteredSemantics = new(reg.Semantics)
	}
	if reg.Semantics.Known() {
		r.CurrentSemantics = reg.Semantics
	}
	return r
}

// Mismatch returns an invalid report if set is not the one that was registered,
// or the registration's scoring is unknown. Otherwise it returns nil.
func Mismatch(reg *Registration, set *Set) *Report {
	switch {
	case reg.ProbeSetDigest != set.Digest:
		return invalid(reg, set, verdict.Altered, "", "", "the probes are not those that were registered; restore them, or register again")
	case !reg.Semantics.Known():
		return invalid(reg, set, verdict.Altered, "scoring_semantics", "_scoring",
			fmt.Sprintf("the registration's scoring, %q, is not one that this version has; register again", reg.Semantics))
	}
	return nil
}

// A claim is what a ledger row says of a registration.
type claim struct {
	itemsDigest, probeSetDigest string
	semantics                   Semantics
}

// differs names the part of reg that is not as claimed, if any.
func (c claim) differs(reg *Registration) string {
	switch {
	case c.itemsDigest != "" && c.itemsDigest != reg.actualDigest:
		return "its answers or scores"
	case c.probeSetDigest != "" && c.probeSetDigest != reg.ProbeSetDigest:
		return "its probe_set_digest"
	case c.semantics != reg.Semantics:
		return "its scoring_semantics"
	}
	return ""
}

// findClaim verifies the ledger and returns the row that names reg's file.
// If files were moved there is none, and the digests tell which row is meant.
func findClaim(path string, reg *Registration) (*claim, *ledger.Report) {
	var named, agreeing, related *claim
	report := ledger.VerifyFile(path, ledger.Options{
		Select: func(row canon.Value) bool { return row.Get("kind").Text() == registrationKind },
		Each: func(line *ledger.Line) error {
			if !line.Selected {
				return nil
			}
			row := line.Value()
			c := &claim{row.Get("items_digest").Text(), row.Get("probe_set_digest").Text(), cmp.Or(Semantics(row.Get("scoring_semantics").Text()), V2)}
			switch file := row.Get("registration_file").Text(); {
			case file != "" && durable.SamePath(file, reg.File):
				// Runs in two folders can record one relative path, and both be honest.
				if named == nil || named.itemsDigest == "" || named.differs(reg) != "" {
					named = c
				}
			case c.itemsDigest == "":
			case c.differs(reg) == "":
				agreeing = c
			case c.itemsDigest == reg.actualDigest || c.itemsDigest == reg.ItemsDigest:
				related = c
			}
			return nil
		},
	})
	return cmp.Or(named, agreeing, related), report
}

// checkChain returns the check of a registration that the ledger at path vouches
// for, or else an invalid report. sound is true if the ledger may be appended to.
func checkChain(path string, reg *Registration, set *Set) (check *ChainCheck, refused *Report, sound bool) {
	refuse := func(kind, rowSuffix, reason string, gap verdict.Reason) *Report {
		r := invalid(reg, set, verdict.Broken, kind, rowSuffix, reason)
		r.ChainCheck = &ChainCheck{true, kind, reason}
		if gap != "" {
			r.Verdict, r.Gap = verdict.CouldNotLook, &verdict.Gap{LookedFor: "the registration's ledger row", Where: path, Reason: gap, Detail: reason}
		}
		return r
	}
	const fix = `give --ledger the one that it was registered in, or "" to go without`
	c, report := findClaim(path, reg)
	switch {
	case errors.Is(report.Err, fs.ErrNotExist):
		refused = refuse("chain_ledger_absent", "", fmt.Sprintf("there is no ledger at %s to vouch for the registration; %s", path, fix), verdict.ReasonMissing)
		refused.ChainCheck.Ran, refused.ChainCheck.Status = false, "ledger_file_absent"
		return nil, refused, false
	case report.Verdict == verdict.Broken:
		return nil, refuse("ledger_broken", "", fmt.Sprintf("the ledger %s is broken (%v); restore it", path, report.FirstBreak), ""), false
	case report.Verdict != verdict.Verified:
		return nil, refuse("ledger_unverifiable", "", fmt.Sprintf("the ledger %s cannot be verified: %s", path, report.Detail), report.Reason), false
	case c == nil:
		return nil, refuse("chain_unlocatable", "_chain_unlocatable", fmt.Sprintf("%s has no row for the registration; %s", path, fix), verdict.ReasonNameNotFound), true
	case c.differs(reg) != "":
		return nil, refuse("registration_tampered", "_tamper", fmt.Sprintf("the registration differs from its row in %s, in %s; restore the file", path, c.differs(reg)), ""), true
	case c.itemsDigest == "":
		return &ChainCheck{false, rowPredates, "the ledger row has no items_digest, so nothing vouches for the registered scores"}, nil, true
	}
	return &ChainCheck{true, verified, "the registration agrees with its row in a ledger that verifies"}, nil, true
}
