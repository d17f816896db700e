// Package audit exports a ledger as a bundle for an auditor, and checks one.
//
// A bundle is a folder with a copy of the ledger, what checking that copy found,
// and a summary for people. It is the exporter's own statement: [Verify] shows
// that the folder agrees with itself, and only a pin or checkpoint that the
// auditor got elsewhere shows that it is the whole record.
package audit

import (
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The files of a bundle.
const (
	recordsFile   = "records.jsonl"
	integrityFile = "integrity.json"
	manifestFile  = "manifest.json"
	witnessFile   = "witness.json"
	notesFile     = "INSTRUMENT_NOTES.md"
	summaryFile   = "ARTICLE_12_SUMMARY.md"
)

var bundleFiles = []string{recordsFile, integrityFile, manifestFile, witnessFile, notesFile, summaryFile}

const bundleSchema = 2

// A Finding is a bundle's result, in more detail than its verdict.
type Finding string

// The findings. The first that fits applies.
const (
	Fail               Finding = "FAIL"
	RewriteDetected    Finding = "REWRITE_DETECTED"
	TruncationDetected Finding = "TRUNCATION_DETECTED"
	WitnessCheckFailed Finding = "WITNESS_CHECK_FAILED"
	EmptyLog           Finding = "EMPTY_LOG"
	UnverifiedScope    Finding = "UNVERIFIED_SCOPE"
	ModuloTruncation   Finding = "VERIFIED_MODULO_TRUNCATION"
	Pass               Finding = "PASS"

	// unfinished stands in a bundle while its files are being replaced.
	unfinished Finding = "EXPORT_UNFINISHED"
)

// Verdict returns the verdict that f stands for. That of a word it does not know
// is COULD NOT LOOK.
func (f Finding) Verdict() verdict.Verdict {
	switch f {
	case Fail, RewriteDetected, TruncationDetected:
		return verdict.Broken
	case ModuloTruncation, Pass:
		return verdict.Verified
	}
	return verdict.CouldNotLook
}

// findingOf sums up a ledger's report and, unless s is nil, its pins.
func findingOf(r *ledger.Report, s *pin.Standing) Finding {
	switch {
	case r.Breaks > 0:
		return Fail
	case s != nil && s.Word == pin.Rewritten:
		return RewriteDetected
	case s != nil && s.Word == pin.Truncated:
		return TruncationDetected
	case s != nil && s.Word != pin.Consistent:
		return WitnessCheckFailed
	case r.Rows == 0:
		return EmptyLog
	case r.Verdict != verdict.Verified:
		return UnverifiedScope
	case s == nil:
		return ModuloTruncation
	}
	return Pass
}
