package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/receipt"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// A receiptReport is what "sign check" prints.
type receiptReport struct {
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"` // of a gap too, whose own it hides
	*verdict.Gap

	Verified bool     `json:"verified"`
	Reasons  []string `json:"reasons"`
	Bound    *bool    `json:"bound_to_grade"` // nil without a grade
	Signer   *string  `json:"signer"`         // nil unless its signature holds

	Kind      string      `json:"kind,omitempty"`
	Scan      *signedScan `json:"scan,omitempty"`
	Unchecked []string    `json:"not_covered,omitempty"`
}

// A signedScan is what the expected signer said.
type signedScan struct {
	Target     string `json:"target"`
	Digest     string `json:"source_sha256"`
	Result     string `json:"result"`
	Incomplete string `json:"incomplete,omitempty"`
	Suppressed int    `json:"suppressed,omitempty"`
	Time       string `json:"signed_at"`
}

func checkReceipt(_ context.Context, c *sdk.Call) (sdk.Outcome, error) {
	path, err := onePath(c, "RECEIPT file")
	if err != nil {
		return sdk.CouldNotLook, err
	}
	// The value is not quoted, as it may be the private key.
	if c.Has("signer") && !receipt.ValidSigner(c.Flag("signer")) {
		return sdk.CouldNotLook, sdk.Usagef(`--signer is no Ed25519 did:key; copy the whole "signer_did", which starts did:key:z6Mk, from the key's owner`)
	}
	r := &receiptReport{Reasons: []string{}}
	faults := r.check(path, c.Flag("signer"), c.Flag("grade"))
	for _, fault := range faults {
		if fault != nil {
			r.Reasons = append(r.Reasons, fault.Error())
		}
	}
	err = worst(faults...)
	r.Verdict, r.Reason, r.Gap = conclusion(err)
	r.Verified = err == nil
	return sdk.Outcome(r.Verdict.String()), worst(err, printJSON(c, r))
}

// check returns each fault that it finds, among nils.
func (r *receiptReport) check(path, signer, gradePath string) (faults []error) {
	shown, err := readReceipt(path)
	if err != nil {
		return []error{err}
	}
	r.Kind = shown.kind
	payload, err := receipt.Open(shown.envelope)
	if err != nil {
		return []error{brokenf("%v", err)}
	}
	issuer := payload.Get("iss").Text()
	if r.Signer = &issuer; payload.Get("prf").Text() != receipt.Profile {
		return []error{fileGap(aReceipt, path, errors.New("what it signs is no grade of vet"))}
	}
	switch signer {
	case issuer:
		ts, _ := payload.Get("ts").Int()
		r.Scan = &signedScan{
			Target: payload.Get("target").Text(), Digest: payload.Get("source_sha256").Text(),
			Result: payload.Get("verdict").Text(), Time: timeText(time.Unix(ts, 0)),
		}
	case "":
		faults = append(faults, gapf("a key that you trust", path, verdict.ReasonMissing,
			"a receipt cannot vouch for itself; give --signer with the did:key that you got from its owner"))
	default:
		faults = append(faults, brokenf("it was signed by %s, and not by the expected key", issuer))
	}
	grade, gradeFaults := r.signedGrade(payload, shown.report.Get("grade"), gradePath)
	return append(append(faults, gradeFaults...), checkBlock(shown, issuer), r.checkShown(shown, path, payload, grade))
}

// signedGrade holds the report's grade and the checker's against the payload,
// and returns one that was signed, if there is any.
func (r *receiptReport) signedGrade(payload, inReport canon.Value, path string) (signed *badge.Grade, faults []error) {
	hold := func(name string, grade canon.Value) {
		err := receipt.Binds(payload, grade)
		if r.Bound = new(err == nil && (r.Bound == nil || *r.Bound)); err != nil {
			faults = append(faults, brokenf("%s is not the grade that was signed: %v", name, err))
		} else if signed, err = badge.ParseGrade(grade.Raw()); err != nil {
			faults = append(faults, fileGap(aGrade, name, err))
		}
	}
	if !inReport.Unset() {
		hold(`the report's "grade"`, inReport)
	}
	if path != "" {
		if grade, err := readGrade(path); err != nil {
			faults = append(faults, err)
		} else {
			hold(path, grade)
		}
	}
	if signed != nil && r.Scan != nil {
		report := badge.New(signed, time.Time{})
		r.Scan.Result, r.Scan.Incomplete, r.Scan.Suppressed = report.Result, report.Incomplete, report.Suppressed
	}
	return signed, faults
}

// checkBlock checks what a report says of the envelope beside it.
func checkBlock(shown *shownReceipt, issuer string) error {
	if shown.block.Unset() {
		return nil
	}
	want, err := canon.ValueOf(shown.signedBlock(issuer))
	for name, value := range want.Members() {
		if got := shown.block.Get(name); got.Text() != value.Text() || value.Kind() == canon.Bool && string(got.Raw()) != "true" {
			return brokenf("the %q beside the envelope is not that of the envelope", name)
		}
	}
	return err
}

// checkShown holds the report and the card against what was signed.
func (r *receiptReport) checkShown(shown *shownReceipt, path string, payload canon.Value, grade *badge.Grade) error {
	if shown.report.Unset() {
		return nil
	}
	held, err := badge.Compare(shown.card, shown.report, badge.Signed{
		Payload: payload, Grade: grade, Receipt: shown.signedBlock(*r.Signer),
	})
	r.Unchecked = held.NotCovered
	switch {
	case err != nil:
		return err
	case held.Differ != nil:
		list, _ := json.Marshal(held.Differ)
		return brokenf("the %s shows other than what was signed, in %s", shown.kind, list)
	case held.Unchecked != "":
		return gapf("all that the "+shown.kind+" shows", path, verdict.ReasonBounded, "%s", held.Unchecked)
	}
	return nil
}
