package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/receipt"
)

const (
	aReceipt = "a signed receipt"
	aGrade   = "a target grade"

	maxReceiptFile = 256 << 20 // a report holds its whole grade
)

// A shownReceipt is an envelope and what came around it, each part if present.
type shownReceipt struct {
	kind     string
	card     string      // the line of Markdown
	report   canon.Value // a badge's report, or a row of sealed scans
	block    canon.Value // a report's "receipt"
	envelope canon.Value
}

// signedBlock returns the block that belongs beside the envelope.
func (s *shownReceipt) signedBlock(issuer string) badge.Receipt {
	return signedBlock(issuer, s.envelope.Get("signature_b64").Text(), s.envelope.Get("pubkey_b64").Text())
}

func readReceipt(path string) (*shownReceipt, error) {
	return load(path, aReceipt, maxReceiptFile, func(text []byte) (*shownReceipt, error) {
		card, root, err := parseOutput(text)
		if err != nil {
			return nil, err
		}
		s, inner := &shownReceipt{card: card}, root.Get("receipt")
		// The outermost reading comes first, so that no added key can hide a report.
		switch {
		case receipt.Is(inner.Get("receipt")):
			s.kind, s.report, s.block, s.envelope = "report", root, inner, inner.Get("receipt")
		case receipt.Is(inner) && !root.Get("signer_did").Unset():
			s.kind, s.block, s.envelope = "envelope", root, inner
		case receipt.Is(inner):
			s.kind, s.report, s.envelope = "sealed scan", root, inner
		case !receipt.Is(root):
			return nil, noEnvelope(root)
		default:
			s.kind, s.envelope = "envelope", root
		}
		if s.report.Unset() {
			if err := onlyOwnKeys(root, s.envelope); err != nil {
				return nil, err
			}
		}
		if card != "" && s.kind != "report" {
			return nil, errors.New("a card can be checked only with its report; give all that \"badge --receipt\" printed")
		} else if card != "" {
			s.kind = "badge"
		}
		return s, nil
	})
}

// onlyOwnKeys refuses a claim that was put beside a payload, where it would seem signed.
func onlyOwnKeys(objects ...canon.Value) error {
	own := strings.Fields("format alg canonicalization payload signature_b64 pubkey_b64 divergences signed status signer_did key_source receipt")
	for _, object := range objects {
		for key := range object.Members() {
			if !slices.Contains(own, key) {
				return fmt.Errorf("%.100q is no part of an envelope, and is not signed; remove it", key)
			}
		}
	}
	return nil
}

func noEnvelope(root canon.Value) error {
	if status := root.Get("receipt").Get("status").Text(); status != "" {
		return fmt.Errorf(`it holds no signature, and says %.100q; "badge --receipt" makes one, with %s set`, status, badge.KeyVariable)
	}
	return errors.New(`it holds no signature; give what "badge --receipt" printed`)
}

// readGrade reads what "vet grade-target" printed, or the grade in a report.
func readGrade(path string) (canon.Value, error) {
	return load(path, aGrade, maxReceiptFile, func(text []byte) (canon.Value, error) {
		_, grade, err := parseOutput(text)
		if inner := grade.Get("grade"); grade.Get("source_sha256").Unset() && !inner.Unset() {
			grade = inner
		}
		if err == nil && grade.Get("per_file").Unset() {
			err = errors.New(`it is not what "arcaeon vet grade-target" prints`)
		}
		return grade, err
	})
}

// parseOutput reads one JSON value, after a badge's line of Markdown if there is one.
func parseOutput(text []byte) (card string, root canon.Value, err error) {
	card, text = badge.CutCard(text)
	doc, err := canon.Parse(text)
	if err != nil {
		return "", root, fmt.Errorf("it is not one JSON report, alone or under its card: %w", err)
	}
	return card, doc.Root(), doc.Refuse(canon.DuplicateKey | canon.InvalidUTF8 | canon.LoneSurrogate)
}
