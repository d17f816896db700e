package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
)

// ReadOrders reads one body as JSON, or several as JSON Lines, and returns an
// order without paths for each. name is how errors refer to r. The error is a
// [RequestError].
func ReadOrders(r io.Reader, name string) ([]Order, error) {
	text, err := lines.ReadAll(r, canon.MaxSize)
	if errors.Is(err, lines.ErrTooLarge) {
		return nil, requestErrorf("%s is %v; split it", name, canon.ErrTooLarge)
	} else if err != nil {
		return nil, pathError(err)
	}
	var (
		doc    canon.Doc
		orders []Order
		texts  [][]byte
	)
	// It is JSON Lines if the first line is a value, and another follows.
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(lines.Trim(bytes.TrimSuffix(line, []byte("\n")))) == 0 {
			continue
		}
		if len(texts) == 1 && doc.Parse(texts[0]) != nil {
			break
		}
		orders, texts = append(orders, Order{Source: fmt.Sprintf("%s, line %d", name, number)}), append(texts, line)
	}
	switch len(texts) {
	case 0:
		return nil, requestErrorf("%s is empty; give a JSON body", name)
	case 1:
		orders[0].Source, texts[0] = name, text
	}
	return orders, parallel.Try(len(orders), func(doc *canon.Doc, i int) (err error) {
		if err = doc.ParseObject(texts[i], unfit); err == nil {
			orders[i].Body, err = bodyOf(doc.Root())
		} else if doc.Root().Kind() == canon.Array {
			err = errors.New(`it is a list; give one body a line, as "jq -c '.[]'" prints them`)
		}
		return orders[i].fault(err)
	})
}

// A fields reads the members of objects, and keeps the first fault.
type fields struct{ err error }

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

// only refuses other keys, which would otherwise be dropped without a word.
func (f *fields) only(object canon.Value, name string, keys ...string) {
	if !object.Unset() && object.Kind() != canon.Object {
		f.fail("%s must be a JSON object", name)
	}
	for key := range object.Members() {
		if !slices.Contains(keys, key) {
			f.fail(`%s has the key %.80q, but takes only %s; other data goes in "extra"`, name, key, strings.Join(keys, ", "))
		}
	}
}

func (f *fields) text(object canon.Value, key string) string {
	value := object.Get(key)
	if !value.Unset() && value.Kind() != canon.String {
		f.fail("%q must be a string", key)
	}
	return value.Text()
}

func (f *fields) sentences(object canon.Value, key string) (list []string) {
	for item := range object.Get(key).Items() {
		if item.Kind() != canon.String {
			f.fail("%q must be a list of strings", key)
		}
		list = append(list, item.Text())
	}
	return list
}

// raw returns a copy of v that encoding/json writes as it stands, or nil.
func raw(v canon.Value) any {
	if v.Unset() {
		return nil
	}
	return json.RawMessage(bytes.Clone(v.Raw()))
}

func bodyOf(root canon.Value) (Body, error) {
	if root.Get("body_digest").Kind() != canon.Absent {
		return Body{}, errors.New(`it has a "body_digest", so it is a receipt already; give a body`)
	}
	var f fields
	scope, signature := root.Get("scope"), root.Get("attestation_signature")
	f.only(root, "the body", "kind", "subject", "checks", "scope", "extra", "issued_at", "attestation_signature", "receipt_version")
	f.only(scope, `"scope"`, "proves", "does_not_prove", "method")
	f.only(signature, `"attestation_signature"`, "algorithm", "value")
	if version := f.text(root, "receipt_version"); version != "" && version != Version {
		f.fail(`"receipt_version" must be %q, or left out`, Version)
	}
	b := Body{
		Kind: f.text(root, "kind"), IssuedAt: f.text(root, "issued_at"),
		Subject: raw(root.Get("subject")), Extra: raw(root.Get("extra")),
		Scope: Scope{f.sentences(scope, "proves"), f.sentences(scope, "does_not_prove"), f.text(scope, "method")},
	}
	if root.Get("checks").Kind() != canon.Array {
		f.fail(`"checks" must be a list of JSON objects`)
	}
	for check := range root.Get("checks").Items() {
		b.Checks = append(b.Checks, raw(check))
	}
	if !signature.Unset() {
		b.Signature = &Signature{f.text(signature, "algorithm"), f.text(signature, "value")}
	}
	return b, f.err
}
