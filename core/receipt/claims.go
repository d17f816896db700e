package receipt

import (
	"bytes"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

const (
	absent  = "absent"
	claimed = "claimed"
)

// A WitnessCheck says whether a receipt's witness block agrees with itself and
// with the ledger block. The witness is never contacted.
type WitnessCheck struct {
	Verdict  string   `json:"verdict"` // "absent", "inconsistent" or "claimed"
	Problems []string `json:"problems,omitempty"`

	Claimed    map[string]any `json:"claimed,omitempty"`
	SelfDigest string         `json:"pin_self_digest,omitempty"` // "checked" or "not_present"
	RowsChain  string         `json:"rows_chain,omitempty"`
	Note       string         `json:"note,omitempty"`
}

func has(object canon.Value, key string) bool { return object.Get(key).Kind() != canon.Absent }

func same(a, b canon.Value) bool {
	return bytes.Equal(a.Raw(), b.Raw()) || bytes.Equal(canon.Form{}.Append(nil, a), canon.Form{}.Append(nil, b))
}

func checkWitness(block, ledger canon.Value) WitnessCheck {
	record := block.Get("pin")
	claimsNothing := !has(block, "kind") && !has(block, "pin") && !has(block, "rows") && !has(block, "chain")
	if block.Unset() || block.Get("status").Text() == statusSkipped && claimsNothing {
		return WitnessCheck{Verdict: absent}
	}
	var problems []string
	if block.Kind() != canon.Object {
		problems = append(problems, "the witness block is not an object")
	} else if !record.Unset() && record.Kind() != canon.Object {
		problems = append(problems, "the pin is not an object")
	}
	compare := func(a, b canon.Value, between string) {
		for _, key := range []string{"rows", "chain", "namespace"} {
			if has(a, key) && has(b, key) && !same(a.Get(key), b.Get(key)) {
				problems = append(problems, fmt.Sprintf("%q differs between %s", key, between))
			}
		}
	}
	compare(ledger, block, "the ledger block and the witness block")
	compare(block, record, "the witness block and its pin")
	self := "not_present"
	if has(record, "prev") && has(record, "self") {
		if self = "checked"; record.Get("self").Text() != pin.SelfDigest(record) {
			problems = append(problems, "the pin does not match its own digest")
		}
	}
	if len(problems) > 0 {
		return WitnessCheck{Verdict: "inconsistent", Problems: problems}
	}
	w := WitnessCheck{
		Verdict: claimed, Claimed: map[string]any{}, SelfDigest: self,
		RowsChain: "the same in each block that states them",
		Note:      "the witness was not contacted: this is the receipt's own word",
	}
	for _, key := range []string{"kind", "independence", "url", "status"} {
		if has(block, key) {
			w.Claimed[key] = wording(block.Get(key))
		}
	}
	return w
}

// wording returns the content of a string, and any other value as JSON.
func wording(v canon.Value) string {
	if v.Kind() == canon.String || v.Kind() == canon.Absent {
		return v.Text()
	}
	return string(canon.Form{KeepOrder: true}.Append(nil, v))
}

// A SignatureCheck says whether a receipt's signature block is about its body.
// No signature algorithm is run.
type SignatureCheck struct {
	Verdict   string   `json:"verdict"` // "absent", "mismatch" or "could_not_look"
	Problems  []string `json:"problems,omitempty"`
	Algorithm string   `json:"algorithm_claimed,omitempty"`
}

func checkSignature(block canon.Value, digest string) SignatureCheck {
	var problem string
	switch {
	case block.Unset():
		return SignatureCheck{Verdict: absent}
	case block.Kind() != canon.Object:
		problem = "the signature block is not an object"
	case has(block, "signed_over") && block.Get("signed_over").Text() != "body_digest":
		problem = "the signature is not over the body digest"
	case block.Get("body_digest").Text() != digest:
		problem = "the signature is for another body digest"
	case block.Get("algorithm").Unset():
		return SignatureCheck{Verdict: CouldNotLook, Algorithm: "unspecified"}
	default:
		return SignatureCheck{Verdict: CouldNotLook, Algorithm: wording(block.Get("algorithm"))}
	}
	return SignatureCheck{Verdict: "mismatch", Problems: []string{problem}}
}
