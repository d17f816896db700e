package compact

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const aReceipt = "a compaction receipt"

// A Report is the result of checking one receipt. As JSON it is the output of
// "arcaeon compact".
type Report struct {
	// Verdict is Verified only if both lists were given, and nothing is wrong.
	Verdict verdict.Verdict `json:"verdict"`
	// OK is true if verified, false if broken, and otherwise nil.
	OK             *bool   `json:"ok"`
	SelfConsistent bool    `json:"self_consistent"`
	Content        string  `json:"content"` // "skipped", "match" or "mismatch"
	Schema         *string `json:"schema"`  // "v1" or "v2"
	// Understatement is "full" if the row's own figures fix dropped.bytes (v2),
	// and "truncation-only" if they merely bound it (v1).
	Understatement *string  `json:"understatement_check"`
	Scope          string   `json:"verified_scope"`
	Notes          []string `json:"notes"`
	// Gap is set if the verdict is COULD NOT LOOK.
	*verdict.Gap
}

// conclude sets the verdict: a fault outranks a gap, and a gap a pass.
func (r *Report) conclude(found faults, gap *verdict.Gap) *Report {
	r.Notes = append(r.Notes, found...)
	switch {
	case len(found) > 0 || r.Verdict == verdict.Broken:
		r.Verdict, r.OK, r.Gap = verdict.Broken, new(false), nil
	case gap != nil:
		r.Verdict, r.OK, r.Gap = verdict.CouldNotLook, nil, gap
	default:
		r.Verdict, r.OK = verdict.Verified, new(true)
	}
	if gap != nil {
		r.Notes = append(r.Notes, gap.Detail)
	}
	return r
}

// Check holds a receipt's row against itself, and against the lists that are not
// nil. where is how the report refers to the row. Its chain is not checked.
func Check(row canon.Value, where string, pre, post *List) *Report {
	r := &Report{Content: "skipped", Scope: "none", Notes: []string{}}
	switch schema := row.Get("schema").Text(); {
	case row.Kind() != canon.Object:
		return r.conclude(faults{"the receipt is not a JSON object"}, nil)
	case row.Flaws()&ambiguous != 0:
		return r.conclude(nil, unusable(aReceipt, where, errors.New("it repeats a key, is not Unicode, or has a number that is not finite")))
	case schema == Schema:
		r.Schema, r.Understatement = new("v2"), new("full")
	case schema == schemaPrefix+"v1":
		r.Schema, r.Understatement = new("v1"), new("truncation-only")
	default:
		return r.conclude(nil, unusable(aReceipt, where, fmt.Errorf("its schema is %.80q, and only %sv1 and v2 are known", schema, schemaPrefix)))
	}
	c, found := readClaim(row, *r.Schema == "v1")
	if len(found) > 0 {
		return r.conclude(found, nil)
	}
	found = c.contradictions(digestOf(row))
	r.SelfConsistent = len(found) == 0
	mismatches := c.mismatches(pre, post)
	if len(mismatches) > 0 {
		r.Content = "mismatch"
	} else if pre != nil || post != nil {
		r.Content = "match"
	}
	var gap *verdict.Gap
	r.Scope, gap = c.scope(where, pre != nil, post != nil)
	return r.conclude(slices.Concat(found, mismatches), gap)
}

func (c claim) scope(where string, pre, post bool) (string, *verdict.Gap) {
	scope, lacking := "bounded_no_content", "the items before and after"
	switch {
	case pre && post:
		return "full", nil
	case pre:
		scope, lacking = "bounded_pre_only", "the items after"
	case post:
		scope, lacking = "bounded_post_only", "the items before"
	}
	detail := lacking + " compaction were not given, so a forgery with a fresh digest would not be seen; give both lists"
	if c.lowerBound() {
		scope += "+v1_lower_bound"
		detail += " (a v1 receipt that introduces items does not fix dropped.bytes)"
	}
	return scope, &verdict.Gap{LookedFor: lacking + " compaction", Where: where, Reason: verdict.ReasonBounded, Detail: detail}
}

// ErrLedger is the error of [ReadRow] for a file that is for [CheckLedger].
var ErrLedger = errors.New("it is a ledger of several rows")

// ReadRow returns the one JSON document in a file. Its error is [ErrLedger] or a
// *verdict.GapError.
func ReadRow(path string) (canon.Value, error) {
	text, err := durable.ReadText(path, canon.MaxSize)
	if err != nil {
		return canon.Value{}, verdict.FileGap(aReceipt, path, err).AsError()
	}
	var doc canon.Doc
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte{'\n'})
	if len(rest) > 0 && doc.Parse(first) == nil && !doc.Root().Get("chain").Unset() {
		return canon.Value{}, ErrLedger
	}
	if err := doc.Parse(text); err != nil {
		return canon.Value{}, unusable(aReceipt, path, err).AsError()
	}
	return doc.Root(), nil
}
