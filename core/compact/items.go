// Package compact issues and checks receipts for the compaction of a list, such
// as an agent's context. A receipt holds digests and sizes, never content: of
// the list before, the list after, and each item that was dropped.
//
// [Issue] makes a receipt, [Check] holds one against the two lists, and
// [CheckLedger] does so for every receipt in a ledger. All take time linear in
// the items.
package compact

import (
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// ambiguous are the flaws of a text that has no one value to hash.
const ambiguous = canon.InvalidUTF8 | canon.DuplicateKey | canon.LoneSurrogate | canon.NonFinite

// An Item is all that a receipt needs of one element of a list.
type Item struct {
	Digest string
	Bytes  int64
}

// Raw returns the item for raw bytes, or for a string's UTF-8.
func Raw(data []byte) Item { return Item{canon.DigestBytes(data), int64(len(data))} }

// Totals sum up a list.
type Totals struct {
	Count  int64  `json:"count"`
	Bytes  int64  `json:"bytes"`
	Digest string `json:"digest"`
}

// A List is the items before a compaction, or after it.
type List struct {
	Totals
	items []Item
}

// NewList returns the list of items, which the caller must then leave unchanged.
func NewList(items ...Item) *List {
	l := &List{Totals{Count: int64(len(items))}, items}
	const perDigest = len(`"sha256:raw-bytes:v1:",`) + hexDigits
	array := append(make([]byte, 0, 2+len(items)*perDigest), '[')
	for i, item := range items {
		if i > 0 {
			array = append(array, ',')
		}
		array = canon.AppendString(array, item.Digest)
		l.Bytes += item.Bytes
	}
	l.Digest = canon.DigestCanonical(append(array, ']'))
	return l
}

// ParseList returns the list in a JSON array. A string counts as its UTF-8, and
// any other value as its compact canonical form.
func ParseList(text []byte) (*List, error) {
	doc, err := canon.Parse(text)
	if err != nil {
		return nil, err
	}
	if doc.Root().Kind() != canon.Array {
		return nil, errors.New("not a JSON array; give the items as [ITEM, ...]")
	}
	if err := doc.Refuse(ambiguous); err != nil {
		return nil, err
	}
	var items []Item
	var form []byte
	for v := range doc.Root().Items() {
		if v.Kind() == canon.String {
			form = v.AppendText(form[:0])
			items = append(items, Raw(form))
		} else {
			form = canon.Form{Compact: true}.Append(form[:0], v)
			items = append(items, Item{canon.DigestCanonical(form), int64(len(form))})
		}
	}
	return NewList(items...), nil
}

// ReadList is [ParseList] for a file of up to 1 GiB. Its error is a
// *verdict.GapError.
func ReadList(path string) (*List, error) {
	const lookedFor = "a list of items"
	text, err := durable.ReadText(path, canon.MaxSize)
	if err != nil {
		return nil, verdict.FileGap(lookedFor, path, err).AsError()
	}
	list, err := ParseList(text)
	if err != nil {
		return nil, unusable(lookedFor, path, err).AsError()
	}
	return list, nil
}

func unusable(lookedFor, path string, err error) *verdict.Gap {
	return &verdict.Gap{
		LookedFor: lookedFor, Where: path, Reason: verdict.ReasonUnreadable,
		Detail: fmt.Sprintf("it cannot be read as %s: %v", lookedFor, err),
	}
}

// A bag is a multiset of digests.
type bag map[string]int

func bagOf(digests []string) bag {
	b := make(bag, len(digests))
	for _, digest := range digests {
		b[digest]++
	}
	return b
}

// take removes one copy of digest, and reports whether there was one.
func (b bag) take(digest string) bool {
	if b[digest] == 0 {
		return false
	}
	b[digest]--
	return true
}

// Lost returns the positions in pre of the items that post lacks. Of equal
// items, the first are the ones that were kept.
func Lost(pre, post *List) (positions []int) {
	left := make(bag, len(post.items))
	for _, item := range post.items {
		left[item.Digest]++
	}
	for i, item := range pre.items {
		if !left.take(item.Digest) {
			positions = append(positions, i)
		}
	}
	return positions
}
