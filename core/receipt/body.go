package receipt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A Body is what a receipt states. Its values are marshalled by encoding/json,
// so a json.RawMessage keeps its key order and the digits of its numbers.
type Body struct {
	Kind     string
	IssuedAt string // as [ParseTime] takes it; now if empty
	Subject  any    // an object: what was checked
	Checks   []any  // objects: what came of it
	Scope    Scope
	Extra    any // an object, or nil

	// Signature is carried beside the body, and never checked.
	Signature *Signature
}

// A Scope tells a reader how far to rely on a receipt. Neither list may be empty.
type Scope struct {
	Proves       []string `json:"proves"`
	DoesNotProve []string `json:"does_not_prove"`
	Method       string   `json:"method"`
}

// A Signature is one that someone else made over the body digest.
type Signature struct {
	Algorithm string // free text
	Value     string
}

// A draft is a body that is fit to be issued.
type draft struct {
	text   []byte // a JSON object of the seven keys
	digest string
}

func (b Body) draft(doc *canon.Doc, now string) (draft, error) {
	if err := b.checkFields(); err != nil {
		return draft{}, err
	}
	issuedAt, err := ParseTime(cmp.Or(b.IssuedAt, now))
	if err != nil {
		return draft{}, err
	}
	if b.Extra == nil {
		b.Extra = struct{}{}
	}
	text, err := json.Marshal(struct {
		Version  string `json:"receipt_version"`
		Kind     string `json:"kind"`
		IssuedAt string `json:"issued_at"`
		Subject  any    `json:"subject"`
		Checks   []any  `json:"checks"`
		Scope    Scope  `json:"scope"`
		Extra    any    `json:"extra"`
	}{Version, b.Kind, issuedAt, b.Subject, append([]any{}, b.Checks...), b.Scope, b.Extra})
	if err == nil {
		err = doc.ParseObject(text, unfit)
	}
	if err == nil {
		err = checkShape(doc.Root())
	}
	if err != nil {
		return draft{}, err
	}
	digest, err := bodyDigest(doc.Root())
	return draft{text, digest}, err
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func (b Body) checkFields() error {
	switch {
	case blank(b.Kind):
		return errors.New(`"kind" is missing; name the kind of check, such as "backup-restored"`)
	case len(b.Kind) > maxName:
		return fmt.Errorf(`"kind" is longer than %d bytes`, maxName)
	case len(b.Scope.Proves) == 0 || slices.ContainsFunc(b.Scope.Proves, blank):
		return errors.New(`"scope" needs "proves", a list of sentences of which none is blank`)
	case len(b.Scope.DoesNotProve) == 0 || slices.ContainsFunc(b.Scope.DoesNotProve, blank):
		return errors.New(`"scope" needs "does_not_prove", a list of sentences of which none is blank`)
	case b.Signature != nil && blank(b.Signature.Value):
		return errors.New(`"attestation_signature" needs a "value"`)
	}
	return nil
}

// maxName bounds the kind and the namespace, which go into every ledger row.
const maxName = 1024

func checkShape(root canon.Value) error {
	for _, key := range []string{"subject", "extra"} {
		if root.Get(key).Kind() != canon.Object {
			return fmt.Errorf("%q must be a JSON object", key)
		}
	}
	n := 0
	for check := range root.Get("checks").Items() {
		if n++; check.Kind() != canon.Object {
			return fmt.Errorf("check %d must be a JSON object", n)
		}
		adherence := check.Get("adherence")
		if !adherence.Unset() && !slices.Contains([]string{"adhered", "not_adhered", "not_assessed"}, adherence.Text()) {
			return fmt.Errorf(`check %d: "adherence" must be "adhered", "not_adhered" or "not_assessed"`, n)
		}
	}
	// Room is left for the blocks, so that no receipt is too large to be read back.
	if len(fileForm.Append(nil, root)) > MaxSize/2 {
		return fmt.Errorf("the body is larger than %d MiB; put a digest of the bulk in its place", MaxSize>>21)
	}
	return nil
}

// fileForm is how a receipt is laid out.
var fileForm = canon.Form{KeepOrder: true, Indent: 1}
