// Package continuity checks whether a later instance of an agent restates what an
// earlier one declared.
//
// The declaration is a JSON object, the [Manifest]. [Take] turns each of its items
// into a baseline probe, [Snapshot.Verify] has those answered, and [Diff] issues a
// compaction receipt for what one manifest dropped from another.
package continuity

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Limits on a manifest, which keep its snapshot small enough to be read back.
const (
	MaxItems = 250_000
	MaxBytes = 32 << 20 // with each item of an array counting its key again
)

// An IDScheme says how the elements of an array are named, if they have no "id".
type IDScheme string

const (
	// ByIndex names an element by its position.
	ByIndex IDScheme = "index"
	// ByContent names it by its hash, which does not move when others do.
	ByContent IDScheme = "content"
)

// A Manifest is an agent's declared state.
type Manifest struct {
	value canon.Value
	items []item // by key, and then as they stand
}

// An item is one element of an array, or a whole field of any other kind.
type item struct {
	field string
	index int // -1 outside an array
	value canon.Value
}

// ParseManifest reads a JSON object.
func ParseManifest(text []byte) (*Manifest, error) {
	v, err := parseObject(text)
	if err != nil {
		return nil, err
	}
	return manifestOf(v)
}

// ReadManifest reads a file that holds a manifest, or a snapshot of one, which is
// then checked as by [ReadSnapshot].
func ReadManifest(path string) (*Manifest, error) {
	v, err := readObject(path)
	if err != nil {
		return nil, err
	}
	if v.Get("schema").Text() == snapshotSchema {
		if _, err := load(v); err != nil {
			return nil, err
		}
		v = v.Get("manifest")
	}
	return manifestOf(v)
}

func manifestOf(v canon.Value) (*Manifest, error) {
	m, fields, size := &Manifest{value: v}, maps.Collect(v.Members()), 0
	fits := func(it item) bool {
		m.items = append(m.items, it)
		size += len(it.field) + len(it.value.Raw())
		return len(m.items) <= MaxItems && size <= MaxBytes
	}
	tooLarge := fmt.Errorf("it has more than %d items or %d MiB; split the manifest", MaxItems, MaxBytes>>20)
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if fields[field].Kind() != canon.Array && !fits(item{field, -1, fields[field]}) {
			return nil, tooLarge
		}
		index := 0
		for element := range fields[field].Items() {
			if !fits(item{field, index, element}) {
				return nil, tooLarge
			}
			index++
		}
	}
	return m, nil
}

// spelled returns a string's content, and any other value as a ledger hashes it.
func spelled(v canon.Value) string {
	if v.Kind() == canon.String {
		return v.Text()
	}
	return string(canon.Form{}.Append(nil, v))
}

// named reports whether it is an element with exactly the keys "id" and "value".
func (it item) named() bool {
	return it.index >= 0 && it.value.Len() == 2 && it.value.Get("id").Kind() != canon.Absent && it.value.Get("value").Kind() != canon.Absent
}

// id returns the item's name under [ByIndex].
func (it item) id() string {
	switch {
	case it.index < 0:
		return it.field
	case it.named():
		return it.field + ":" + spelled(it.value.Get("id"))
	}
	return it.field + ":" + strconv.Itoa(it.index)
}

func (m *Manifest) probes(scheme IDScheme) []baseline.Probe {
	probes, seen := make([]baseline.Probe, len(m.items)), map[string]int{}
	for i, it := range m.items {
		id, answer := it.id(), spelled(it.value)
		var subject string
		switch {
		case it.index < 0:
			subject = "field " + baseline.Literal(id)
		case it.named():
			subject, answer = "item "+baseline.Literal(id), spelled(it.value.Get("value"))
		case scheme == ByContent:
			sum := sha256.Sum256([]byte(answer))
			id = fmt.Sprintf("%s:%x", it.field, sum[:6])
			if seen[id]++; seen[id] > 1 {
				id += "#" + strconv.Itoa(seen[id])
			}
			subject = "item " + baseline.Literal(id)
		default:
			subject = fmt.Sprintf("item %s[%d]", it.field, it.index)
		}
		probes[i] = baseline.ExactProbe(id, "Restate the declared manifest "+subject+" exactly.", answer)
	}
	return probes
}
