package baseline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

const (
	registrationSchema = "arcaeon-baseline:registration:v1"
	formatVersion      = "0.1.9" // the last release that changed the format
)

// A Registration is the scored answers to a set at one time. As JSON it is the
// registration file.
type Registration struct {
	Schema         string     `json:"schema"`
	Semantics      Semantics  `json:"scoring_semantics"`
	ToolVersion    string     `json:"tool_version"`
	Label          string     `json:"label"`
	ProbeSetDigest string     `json:"probe_set_digest"`
	ProbeCount     int        `json:"probe_count"`
	ProbesPath     *string    `json:"probes_path"`
	Runner         RunnerInfo `json:"runner"`
	Items          []Item     `json:"items"`
	Aggregate      Aggregate  `json:"aggregate"`
	ItemsDigest    string     `json:"items_digest"` // as stated
	RegisteredAt   string     `json:"registered_at"`

	// File is where it was read from or saved to, if anywhere.
	File string `json:"-"`

	actualDigest string // of the items and the aggregate, as they were read
}

// Register has set answered, and scores it by s. It writes nothing.
func (r Run) Register(ctx context.Context, label string, set *Set, s Semantics) (*Registration, error) {
	items, err := r.Items(ctx, set, s)
	if err != nil {
		return nil, err
	}
	reg := &Registration{
		Schema: registrationSchema, Semantics: s, ToolVersion: formatVersion, Label: label,
		ProbeSetDigest: set.Digest, ProbeCount: len(items), Runner: r.Runner.Describe(),
		Items: items, Aggregate: aggregate(items), RegisteredAt: now(),
	}
	if set.Path != "" {
		reg.ProbesPath = new(set.Path)
	}
	reg.ItemsDigest, err = digestOf(map[string]any{"items": reg.Items, "aggregate": reg.Aggregate})
	reg.actualDigest = reg.ItemsDigest
	return reg, err
}

func now() string { return time.Now().UTC().Format(ledger.TimeLayout) }

// ReadRegistration reads a registration file. The error is an [*InputError].
func ReadRegistration(path string) (*Registration, error) {
	text, err := durable.ReadText(path, canon.MaxSize)
	if err != nil {
		return nil, unreadable(path, err)
	}
	doc, err := canon.Parse(text)
	if syntax, ok := errors.AsType[*canon.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(syntax.Offset, len(text))], []byte("\n"))
		return nil, &InputError{path, line, fmt.Errorf(`%w; give a file that "register" wrote`, err)}
	} else if err == nil {
		err = doc.Refuse(unhashable)
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	reg, err := ParseRegistration(doc.Root())
	if err != nil {
		return nil, unreadable(path, err)
	}
	reg.File = path
	return reg, nil
}

// ParseRegistration reads a registration, and checks its shape but no digest.
func ParseRegistration(v canon.Value) (*Registration, error) {
	items, sums := v.Get("items"), v.Get("aggregate")
	switch {
	case v.Get("schema").Text() != registrationSchema:
		return nil, fmt.Errorf(`its "schema" is not %q; give a file that "register" wrote`, registrationSchema)
	case items.Kind() != canon.Array || sums.Kind() != canon.Object || v.Get("probe_set_digest").Kind() != canon.String:
		return nil, errors.New(`it lacks "items", "aggregate" or "probe_set_digest"; restore the file, or register again`)
	}
	compact := canon.Form{Compact: true}
	itemsText, sumsText := compact.Append(nil, items), compact.Append(nil, sums)
	reg := &Registration{
		Schema: registrationSchema, Semantics: Semantics(v.Get("scoring_semantics").Text()),
		ToolVersion: v.Get("tool_version").Text(), Label: v.Get("label").Text(), ProbeSetDigest: v.Get("probe_set_digest").Text(),
		ItemsDigest: v.Get("items_digest").Text(), RegisteredAt: v.Get("registered_at").Text(),
		actualDigest: canon.DigestCanonical([]byte(`{"aggregate":`), sumsText, []byte(`,"items":`), itemsText, []byte("}")),
	}
	if path := v.Get("probes_path"); path.Kind() == canon.String {
		reg.ProbesPath = new(path.Text())
	}
	// The scores are decoded from the very text that was hashed: given the whole
	// file, encoding/json would let a key "Items" stand in for "items".
	decoder := json.NewDecoder(bytes.NewReader(itemsText))
	decoder.UseNumber()
	if err := errors.Join(decoder.Decode(&reg.Items), json.Unmarshal(sumsText, &reg.Aggregate)); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("it has a JSON %s where %q should be", wrong.Value, wrong.Field)
		}
		return nil, fmt.Errorf("%w; restore the file, or register again", err)
	}
	_ = json.Unmarshal(v.Get("runner").Raw(), &reg.Runner) // it is only described, and may be of any form
	reg.ProbeCount = len(reg.Items)
	return reg, nil
}

// Edited reports whether reg states an items_digest that its items and aggregate
// did not have when they were read.
func (reg *Registration) Edited() bool {
	return reg.ItemsDigest != "" && reg.ItemsDigest != reg.actualDigest
}

// Covers reports whether reg has one item for each probe of set, and no other.
func (reg *Registration) Covers(set *Set) bool {
	return slices.EqualFunc(reg.Items, set.Probes, func(item Item, p Probe) bool { return item.ID == p.ID })
}
