package continuity

import (
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/compact"
)

// Items returns the list that stands for m in a compaction receipt: a JSON array
// of {"field", "value"}. Positions are left out, so that to move an element
// within its field is not to drop it.
func (m *Manifest) Items() []byte {
	text := []byte{'['}
	for i, it := range m.items {
		if i > 0 {
			text = append(text, ",\n "...)
		}
		text = canon.AppendString(append(text, `{"field": `...), it.field)
		text = append(canon.Form{ASCII: true}.Append(append(text, `, "value": `...), it.value), '}')
	}
	return append(text, "]\n"...)
}

// Diff returns the receipt for before having become after, and the ids in before
// of the items that were dropped. A changed item is dropped, and another introduced.
func Diff(before, after *Manifest) (r *compact.Receipt, dropped []string, err error) {
	pre, err := compact.ParseList(before.Items())
	if err != nil {
		return nil, nil, err
	}
	post, err := compact.ParseList(after.Items())
	if err != nil {
		return nil, nil, err
	}
	for _, at := range compact.Lost(pre, post) {
		dropped = append(dropped, before.items[at].id())
	}
	r, err = compact.Issue(pre, post, "arcaeon-continuity", "manifest-diff")
	return r, dropped, err
}
