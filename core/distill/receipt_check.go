package distill

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The values of [Check.Scope].
const (
	ScopeUnknownSchema = "unknown_schema"  // it is no receipt that we know
	ScopeMalformed     = "malformed"       // it contradicts its format, or itself
	ScopeStructural    = "structural_only" // it is well formed, and no original was compared
	ScopeOriginal      = "original_only"   // the original was compared, but not the cuts
	ScopeFull          = "full"            // the original, the cuts and what they leave
	ScopeLedger        = "ledger"          // the verdict is about the ledger, not about one receipt
)

// A Check is the result of checking a receipt. Only [verdict.Verified] is a
// pass: the receipt names the original, each drop is a true part of it, and the
// drops leave exactly the content that the receipt names.
type Check struct {
	Verdict verdict.Verdict `json:"verdict"`
	OK      *bool           `json:"ok"` // nil if the check is incomplete
	Scope   string          `json:"verified_scope"`
	Notes   []string        `json:"notes"`
	*verdict.Gap
}

func falseReceipt(v verdict.Verdict, scope string, notes ...string) Check {
	return Check{Verdict: v, OK: new(false), Scope: scope, Notes: notes}
}

func unchecked(scope, where string, reason verdict.Reason, detail string) Check {
	return Check{Scope: scope, Notes: []string{}, Gap: &verdict.Gap{LookedFor: "a distill receipt", Where: where, Reason: reason, Detail: detail}}
}

// CheckReceipt checks the JSON of a [Receipt], or of a [Result] that has one,
// against the original. With a nil original it checks only the structure, and
// the verdict is COULD NOT LOOK at best. name is how the report refers to text.
func CheckReceipt(text []byte, name string, original *Original) Check {
	doc, err := canon.Parse(text)
	if err != nil {
		return unchecked(ScopeUnknownSchema, name, verdict.ReasonUnreadable, fmt.Sprintf("it is no receipt, saved output or ledger: %v", err))
	}
	return checkValue(doc.Root(), name, original)
}

func checkValue(v canon.Value, name string, original *Original) Check {
	var output canon.Value
	if v.Get("schema").Unset() {
		output, v = v, v.Get("receipt")
	}
	if v.Get("schema").Text() != Schema {
		return unchecked(ScopeUnknownSchema, name, verdict.ReasonNameNotFound, "it holds no receipt whose schema is "+Schema)
	}
	r, faults := readReceipt(v)
	if len(faults) > 0 {
		return falseReceipt(verdict.Broken, ScopeMalformed, faults...)
	}
	if err := r.agreesWith(output); err != nil {
		return falseReceipt(verdict.Altered, ScopeStructural, err.Error())
	}
	if original == nil {
		return unchecked(ScopeStructural, name, verdict.ReasonBounded, "the receipt is well formed, which does not make it true; give the original too")
	}
	return original.check(r, name)
}

// agreesWith holds r against the saved output that it came in, if any.
func (r *Receipt) agreesWith(output canon.Value) error {
	content := output.Get("content")
	if content.Kind() == canon.Absent {
		return nil
	}
	saved, size, err := measureContent(content.Raw())
	after, _ := output.Get("est_tokens_after").Int()
	switch {
	case err != nil || saved != r.Distilled:
		return errors.New("the saved content is not what the receipt names")
	case string(output.Get("truncated").Raw()) != fmt.Sprint(r.Truncated) || output.Get("strategy").Text() != string(r.Strategy):
		return errors.New("the saved output and its receipt differ in truncated or strategy")
	case after != int64(tokens(size)):
		return errors.New("est_tokens_after is not that of the saved content")
	}
	return nil
}

// A receiptReader reads by exact keys, and collects what is malformed.
type receiptReader struct{ faults []string }

func readReceipt(v canon.Value) (r *Receipt, faults []string) {
	var in receiptReader
	in.require(v.Flaws()&canon.DuplicateKey == 0, "a key is repeated, so readers would disagree on its value")
	r = &Receipt{
		Schema: Schema, Strategy: Strategy(v.Get("strategy").Text()), Budget: in.count(v, "", "budget_tokens"),
		Full: in.measure(v.Get("full"), "full.", "bytes"), Distilled: in.measure(v.Get("distilled"), "distilled.", "bytes"),
		SentencesKept: in.ranges(v.Get("sentences_kept"), "sentences_kept"),
	}
	in.require(slices.Contains([]Strategy{JSON, Tabular, Text}, r.Strategy), "strategy is not json, tabular or text")
	in.require(v.Get("drops").Kind() == canon.Array, "drops is not an array")
	for item := range v.Get("drops").Items() {
		at := fmt.Sprintf("drops[%d].", len(r.Drops))
		cut := in.measure(item, at, "dropped_bytes")
		r.Drops = append(r.Drops, Drop{
			Kind: item.Get("kind").Text(), Path: item.Get("path").Text(), Digest: cut.Digest, Bytes: cut.Bytes,
			Count: in.count(item, at, "dropped_count"), Ranges: in.ranges(item.Get("ranges"), at+"ranges"),
		})
	}
	r.Truncated = len(r.Drops) > 0
	in.require(string(v.Get("truncated").Raw()) == fmt.Sprint(r.Truncated), "truncated does not agree with drops")
	return r, in.faults
}

func (in *receiptReader) require(holds bool, fault string) {
	const enough = 20
	if !holds && len(in.faults) < enough {
		in.faults = append(in.faults, fault)
	}
}

func (in *receiptReader) count(object canon.Value, at, key string) int {
	n, ok := object.Get(key).Int()
	in.require(ok && n >= 0, at+key+" is not a whole number, 0 or more")
	return int(n)
}

func (in *receiptReader) measure(object canon.Value, at, sizeKey string) Measure {
	digest := object.Get("digest").Text()
	parts := strings.SplitN(digest, ":", 4)
	in.require(len(parts) == 4 && parts[0] == "sha256" && len(parts[3]) == 64 && strings.Trim(parts[3], "0123456789abcdef") == "",
		at+"digest is not a SHA-256 digest")
	return Measure{digest, in.count(object, at, sizeKey)}
}

func (in *receiptReader) ranges(v canon.Value, at string) (ranges []Range) {
	if v.Unset() {
		return nil
	}
	sound, last := v.Kind() == canon.Array, int64(0)
	for item := range v.Items() {
		pair := slices.Collect(item.Items())
		if sound = sound && len(pair) == 2; !sound {
			break
		}
		from, isInteger := pair[0].Int()
		to, _ := pair[1].Int()
		sound, last = isInteger && last <= from && from < to && to <= 4*MaxInput, to
		ranges = append(ranges, Range{int(from), int(to)})
	}
	in.require(sound, at+" is not a list of rising ranges")
	return ranges
}
