package receipt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Options adjust a verification, which never uses the network.
type Options struct {
	// Ledger is the ledger of every receipt. If it is empty, each uses the one
	// that it names, in its own folder.
	Ledger string
	// OTS makes a receipt pass only if its anchor leads to BlockHeader, the
	// header of a Bitcoin block that the caller trusts.
	OTS         bool
	BlockHeader []byte

	// Each is called, from several goroutines, for each paths[i] that is a JSON
	// object. Its arguments are valid only during the call.
	Each func(i int, text []byte, root canon.Value)
}

// Verify checks one receipt file.
func Verify(path string, opts Options) *Result { return VerifyAll([]string{path}, opts)[0] }

// VerifyAll checks receipt files on all cores, and reads each ledger once.
func VerifyAll(paths []string, opts Options) []*Result {
	results := make([]*Result, len(paths))
	parallel.Each(len(paths), func(doc *canon.Doc, i int) { results[i] = read(doc, paths[i], i, opts) })
	checkLedgers(results, opts.Ledger != "")
	for _, r := range results {
		r.conclude(opts)
	}
	return results
}

// read examines the i-th file, short of its ledger.
func read(doc *canon.Doc, path string, i int, opts Options) *Result {
	r := &Result{Path: path, Ledger: LedgerCheck{Status: NotChecked}, Anchor: AnchorCheck{Status: NotChecked}}
	var text []byte
	if text, r.Err = durable.ReadText(path, MaxSize); r.Err != nil {
		r.Err = verdict.FileGap("a receipt", path, r.Err).AsError()
		return r
	}
	if r.Verdict, r.Err = parseReceipt(doc, text); r.Err != nil {
		r.Err = fmt.Errorf("%s: %w", path, r.Err)
		return r
	}
	r.examine(doc.Root(), opts)
	if opts.Each != nil {
		opts.Each(i, text, doc.Root())
	}
	return r
}

// parseReceipt parses text into doc. The verdict goes with the error.
func parseReceipt(doc *canon.Doc, text []byte) (verdict.Verdict, error) {
	if err := doc.ParseObject(text, canon.InvalidUTF8); err != nil {
		return verdict.CouldNotLook, fmt.Errorf("%w; check the path, or get another copy", err)
	}
	if doc.Flaws()&canon.DuplicateKey != 0 {
		return verdict.Broken, verdict.Refusal(fmt.Sprintf("duplicate key %.80q, so two readers could see different receipts", doc.RepeatedKey()))
	}
	return verdict.CouldNotLook, nil
}

// digestFault says why a receipt's body does not have the digest that it states.
func digestFault(root canon.Value) string {
	switch digest, err := bodyDigest(root); {
	case err != nil:
		return "the body digest cannot be computed: " + err.Error()
	case root.Get("body_digest").Unset():
		return "it states no body digest, so it may not be a receipt at all"
	case digest != root.Get("body_digest").Text():
		return "the body does not match its digest"
	}
	return ""
}

const lossyNumber = "a number has more digits than the digest covers"

var blockKeys = []string{"body_digest", "ledger", "witness", "anchor", "attestation_signature"}

// examine checks all that the receipt itself shows.
func (r *Result) examine(root canon.Value, opts Options) {
	block := root.Get("ledger")
	r.Digest, r.digestFault = root.Get("body_digest").Text(), digestFault(root)
	r.DigestOK, r.lossy = r.digestFault == "", root.Flaws()&canon.LossyNumber != 0
	r.Witness = checkWitness(root.Get("witness"), block)
	r.Signature = checkSignature(root.Get("attestation_signature"), r.Digest)
	r.Anchor = checkAnchor(root.Get("anchor"), r.Digest, opts)
	r.chain = block.Get("chain").Text()
	r.row, _ = block.Get("rows").Int()
	if r.wanted = opts.Ledger; r.wanted == "" {
		r.wanted = ledgerBeside(r.Path, block.Get("path").Text())
	}
	for key := range root.Members() {
		if !slices.Contains(bodyKeys, key) && !slices.Contains(blockKeys, key) {
			r.strays = append(r.strays, key)
		}
	}
}

// conclude sets the verdict and its reason.
func (r *Result) conclude(opts Options) {
	if r.Err != nil {
		r.Reason = strings.TrimPrefix(r.Err.Error(), r.Path+": ")
		return
	}
	var findings, gaps []string
	if !r.DigestOK {
		findings = append(findings, r.digestFault)
	}
	switch status := r.Ledger.Status; {
	case status == Consistent:
	case status == CouldNotLook:
		gaps = append(gaps, r.ledgerFault)
	case status == NotChecked:
		gaps = append(gaps, r.noLedger(opts))
	case r.stranger:
		gaps = append(gaps, fmt.Sprintf("the %.200s beside it does not have its row: that is another ledger or an older copy, "+
			"or else one of the two is forged; pass the ledger that it was issued in as --ledger FILE", filepath.Base(r.LedgerPath)))
	default:
		findings = append(findings, r.ledgerFault)
	}
	findings = slices.Concat(findings, r.Witness.Problems, r.Signature.Problems)
	if anchor := "the anchor is " + r.Anchor.Status + ": " + r.Anchor.Detail; r.Anchor.Status == ots.Failed {
		findings = append(findings, anchor)
	} else if opts.OTS && r.Anchor.Status != ots.Attested {
		gaps = append(gaps, anchor)
	}
	if r.lossy {
		gaps = append(gaps, lossyNumber)
	}
	switch {
	case len(findings) > 0:
		r.Verdict, r.Reason = verdict.Broken, strings.Join(findings, "; ")
	case len(gaps) > 0:
		r.Verdict, r.Reason = verdict.CouldNotLook, strings.Join(gaps, "; ")
		r.OnlyLacksLedger = len(gaps) == 1 && r.Ledger.Status == NotChecked && opts.Ledger == ""
	default:
		r.Verdict = verdict.Verified
	}
}

func (r *Result) noLedger(opts Options) string {
	switch {
	case opts.Ledger != "":
		return fmt.Sprintf("the ledger %s does not exist; check the path", opts.Ledger)
	case r.wanted == "":
		return "it names no ledger, and anyone can write a receipt that agrees with itself; pass --ledger FILE"
	}
	name := filepath.Base(r.wanted)
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return fmt.Sprintf("its ledger %s is not beside it; if that is the one in this folder, pass --ledger %s", name, quote.ShellPath(name))
	}
	return fmt.Sprintf("its ledger %.200s is not beside it; put it there, or pass --ledger FILE", name)
}
