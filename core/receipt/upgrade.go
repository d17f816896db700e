package receipt

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// An Upgraded is the state of a receipt's anchor after [Upgrade].
type Upgraded struct {
	Changed bool     // whether the file was rewritten
	Height  int64    // the earliest Bitcoin block that the proof names, or 0 while it is pending
	Notes   []string // why each calendar that added nothing did not
}

// Upgrade completes a pending anchor: it asks those of its calendars that are in
// allowed for the path to a Bitcoin block, and replaces the file in one step if one
// has it. Only the anchor changes, which no digest covers. If the body or the proof
// does not match the body digest, the error is a [verdict.Refusal].
func Upgrade(ctx context.Context, path string, allowed []string) (Upgraded, error) {
	if err := ots.CheckCalendars(allowed...); err != nil {
		return Upgraded{}, RequestError(err.Error())
	}
	text, err := durable.ReadText(path, MaxSize)
	if err != nil {
		return Upgraded{}, err
	}
	var doc canon.Doc
	proof, err := proofIn(&doc, text)
	if err != nil {
		return Upgraded{}, fmt.Errorf("%s: %w", path, err)
	}
	root := doc.Root()
	fuller, err := ots.Upgrade(ctx, proof, allowed)
	if err == nil && fuller.Changed {
		err = saveProof(path, root, fuller.Proof)
	}
	if err != nil {
		return Upgraded{}, fmt.Errorf("%s: %w", path, err)
	}
	return Upgraded{fuller.Changed, ots.Check(fuller.Proof, stamped(root.Get("body_digest").Text()), nil).Height, fuller.Notes}, nil
}

// proofIn returns a receipt's proof, unless something is found wrong with either.
func proofIn(doc *canon.Doc, text []byte) ([]byte, error) {
	if _, err := parseReceipt(doc, text); err != nil {
		return nil, err
	}
	root := doc.Root()
	if fault := digestFault(root); fault != "" {
		return nil, verdict.Refusal("BROKEN: " + fault)
	}
	switch found := checkAnchor(root.Get("anchor"), root.Get("body_digest").Text(), Options{OTS: true}); found.Status {
	case ots.Pending, ots.Unknown:
		return base64.StdEncoding.DecodeString(root.Get("anchor").Get("ots_b64").Text())
	case ots.Failed:
		return nil, verdict.Refusal("BROKEN: " + found.Detail)
	default:
		return nil, errors.New(found.Detail + "; only an anchor made when the receipt was issued can be upgraded")
	}
}

func saveProof(path string, root canon.Value, proof []byte) error {
	anchor := withMembers(root.Get("anchor"), map[string][]byte{
		"status":  canon.AppendString(nil, "upgraded"),
		"note":    canon.AppendString(nil, "the proof names a Bitcoin block, and proves a time once it is checked against that block's header"),
		"ots_b64": canon.AppendString(nil, base64.StdEncoding.EncodeToString(proof)),
	})
	var text bytes.Buffer
	if err := json.Indent(&text, withMembers(root, map[string][]byte{"anchor": anchor}), "", " "); err != nil {
		return err
	}
	return durable.Replace(path, append(text.Bytes(), '\n'))
}

// withMembers returns an object with some of its values replaced, and the others
// spelled as they were.
func withMembers(object canon.Value, values map[string][]byte) []byte {
	var members [][]byte
	for key, value := range object.Members() {
		text, replaced := values[key]
		if !replaced {
			text = value.Raw()
		}
		members = append(members, fmt.Appendf(canon.AppendString(nil, key), ":%s", text))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}
