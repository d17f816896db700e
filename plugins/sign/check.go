package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/policy"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/proof"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// maxProofSize is the longest row in base64, with room to spare.
const maxProofSize = 2 * ledger.MaxLine

var checkVerb = sdk.Verb{
	Name: "check", Summary: "check a proof or a checkpoint, offline",
	Usage: []string{"PROOF --policy FILE [--ledger LEDGER] [--tsa-root FILE]", "CHECKPOINT --policy FILE --ledger LEDGER [--tsa-root FILE]"},
	Help: `Checks that a proof's row, or a ledger's first rows, are those that the owner
signed and a quorum of witnesses cosigned. It prints who vouched and when, and
how many later rows nothing covers. Keys come only from your own policy.`,
	Flags: []sdk.Flag{
		{Name: "policy", Value: "FILE", Usage: "the keys that you trust, and how many witnesses must agree"},
		{Name: "ledger", Value: "LEDGER", Usage: "a ledger to hold against the checkpoint"},
		{Name: "tsa-root", Value: "FILE", Usage: "PEM certificates, to check the time-stamp beside the proof or checkpoint"},
	},
	Examples: []string{
		"arcaeon check refund.tlog-proof --policy witnesses.policy",
		"arcaeon check agent.jsonl.checkpoint --policy witnesses.policy --ledger agent.jsonl",
	},
	Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		r := newReport()
		return finish(c, r, check(ctx, c, r))
	},
}

func check(ctx context.Context, c *sdk.Call, r *report) error {
	path, err := onePath(c, "proof or checkpoint FILE")
	if err != nil {
		return err
	}
	signed, p, err := readEvidence(path)
	if err != nil {
		return err
	}
	if r.Kind = "checkpoint"; p != nil {
		r.Kind = "proof"
	}
	if !c.Has("policy") {
		return gapf("keys that you trust", path, verdict.ReasonMissing, "evidence cannot vouch for itself; give --policy FILE")
	}
	trusted, err := readPolicy(c.Flag("policy"))
	if err != nil {
		return err
	}
	// Until the owner's signature holds, the checkpoint is anyone's word and accuses no one.
	if err := checkOwner(signed, trusted, c.Flag("policy")); err != nil {
		return err
	}
	r.describe(signed)

	var rowErr, ledgerErr error
	if p != nil {
		rowErr = checkRow(p, r)
	}
	if c.Has("ledger") {
		ledgerErr = checkLedger(ctx, c.Flag("ledger"), signed, path, r)
	} else if p == nil {
		ledgerErr = gapf("a ledger", path, verdict.ReasonMissing, "a checkpoint holds no row, so none was checked; give --ledger LEDGER")
	}
	quorumErr := r.tally(trusted, c.Flag("policy"), cosignatures(signed, trusted), verdict.ReasonBounded)
	return worst(rowErr, quorumErr, ledgerErr, checkStamp(ctx, signed, path, c.Flag("tsa-root"), r))
}

// readEvidence reads a checkpoint, and the proof around it if there is one.
func readEvidence(path string) (signed *checkpoint.Checkpoint, p *proof.Proof, err error) {
	const what = "a proof or a checkpoint"
	neither := errors.New("it is neither a proof nor a checkpoint; to check a ledger, give LEDGER.checkpoint and --ledger LEDGER")
	if info, err := os.Stat(path); err == nil && info.Size() > checkpoint.MaxSize && !beginsAsProof(path) {
		return nil, nil, fileGap(what, path, neither)
	}
	signed, err = load(path, what, maxProofSize, func(text []byte) (_ *checkpoint.Checkpoint, err error) {
		if text = bytes.TrimLeft(text, "\n"); !proof.Is(text) {
			if signed, err = checkpoint.Parse(text); err != nil && text[0] == '{' {
				err = neither
			}
			return signed, err
		}
		if p, err = proof.Parse(text); err != nil {
			return nil, err
		}
		return p.Checkpoint, nil
	})
	return signed, p, err
}

func checkOwner(signed *checkpoint.Checkpoint, trusted *policy.Policy, policyPath string) error {
	vouched := false
	for _, key := range trusted.Logs {
		_, err := signed.SignedBy(key)
		if errors.Is(err, checkpoint.ErrForged) {
			return brokenf("log %s: %v", key.Name(), err)
		}
		vouched = vouched || err == nil && key.Name() == signed.Origin
	}
	if !vouched {
		return gapf("the owner's key", policyPath, verdict.ReasonNameNotFound,
			`no "log" key of the policy has signed this checkpoint, which claims to be of %.300q; get the key from its owner`, signed.Origin)
	}
	return nil
}

func cosignatures(signed *checkpoint.Checkpoint, trusted *policy.Policy) []answer {
	answers := make([]answer, len(trusted.Witnesses))
	for i, w := range trusted.Witnesses {
		a := &answers[i]
		if a.signature, a.err = signed.SignedBy(w.Key); errors.Is(a.err, checkpoint.ErrForged) {
			a.err = brokenf("%v", a.err)
		}
	}
	return answers
}

func checkRow(p *proof.Proof, r *report) error {
	if !p.Included() {
		return brokenf("the proof's row is not row %d of the signed ledger", uint64(p.Index)+1)
	}
	r.Index, r.Row = &p.Index, p.Entry[min(ledger.SaltSize, len(p.Entry)):]
	var doc canon.Doc
	const unprintable = canon.InvalidUTF8 | canon.NonFinite | canon.DuplicateKey
	// The report nests the row one level deeper, so that is tried here too.
	if !json.Valid(r.Row) || doc.Parse(fmt.Appendf(nil, "[%s]", r.Row)) != nil || doc.Flaws()&unprintable != 0 {
		r.notef("the row cannot be printed as JSON, so it is given as a string")
		r.Row, _ = json.Marshal(string(r.Row))
	}
	return nil
}

func checkLedger(ctx context.Context, path string, signed *checkpoint.Checkpoint, from string, r *report) error {
	read := &scan{path: path, limit: signed.Size}
	err := read.run(ctx)
	if r.Notes = append(r.Notes, read.notes...); err != nil {
		return err
	}
	r.LedgerRows = &read.rows
	if err := read.extends(signed, from); err != nil {
		return err
	}
	later := read.rows - signed.Size
	if r.UncoveredRows = &later; later > 0 {
		r.notef("nobody has vouched for the rows after row %d (%d)", signed.Size, later)
	}
	if signed.Size == 0 {
		return gapf("rows to check", from, verdict.ReasonEmpty, "it covers no rows, so nothing was checked")
	}
	return read.bound()
}
