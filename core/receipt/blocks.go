package receipt

import (
	"cmp"
	"encoding/json"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const (
	chainAlgorithm = "truncated_sha256_128 hash chain (arcaeon-ledger)"
	statusSkipped  = "skipped"
)

// blocks are the keys that follow a receipt's body.
type blocks struct {
	Digest    string          `json:"body_digest"`
	Ledger    ledgerBlock     `json:"ledger"`
	Witness   witnessBlock    `json:"witness"`
	Anchor    anchorBlock     `json:"anchor"`
	Signature *signatureBlock `json:"attestation_signature,omitempty"`
}

type ledgerBlock struct {
	Path      string `json:"path"`
	Namespace string `json:"namespace"`
	Rows      int64  `json:"rows"`
	Chain     string `json:"chain"`
	Algorithm string `json:"algorithm"`
}

type witnessBlock struct {
	Kind         string `json:"kind,omitempty"`
	Independence string `json:"independence,omitempty"`
	Namespace    string `json:"namespace,omitempty"`
	Rows         int64  `json:"rows,omitempty"`
	Chain        string `json:"chain,omitempty"`
	URL          string `json:"url,omitempty"`
	Path         string `json:"path,omitempty"`
	Pin          any    `json:"pin,omitempty"`
	History      string `json:"history,omitempty"`
	Status       string `json:"status"`
	Error        string `json:"error,omitempty"`
}

type anchorBlock struct {
	Kind    string `json:"kind,omitempty"`
	Status  string `json:"status"`
	Note    string `json:"note,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Stamped string `json:"stamped_sha256,omitempty"`
	Proof   []byte `json:"ots_b64,omitempty"`
}

type signatureBlock struct {
	Algorithm  string `json:"algorithm"`
	SignedOver string `json:"signed_over"`
	Digest     string `json:"body_digest"`
	Value      string `json:"value"`
}

func (s *Signature) block(digest string) *signatureBlock {
	if s == nil {
		return nil
	}
	return &signatureBlock{cmp.Or(s.Algorithm, "unspecified"), "body_digest", digest, s.Value}
}

// after returns the file that has b after the members of body.
func (b blocks) after(doc *canon.Doc, body []byte) ([]byte, error) {
	tail, err := json.Marshal(b)
	if err != nil {
		return nil, err
	}
	tail[0] = ','
	open := len(body) - 1
	if err := doc.Parse(append(body[:open:open], tail...)); err != nil {
		return nil, err
	}
	size := len(doc.Root().Raw())
	return append(fileForm.Append(make([]byte, 0, size+size/2), doc.Root()), '\n'), nil
}
