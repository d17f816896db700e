package compact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A LedgerReport is the result of checking every receipt in a ledger.
type LedgerReport struct {
	// Verdict is the worst of the chain's and the receipts'.
	Verdict verdict.Verdict `json:"verdict"`
	verdict.Counts
	Receipts []LineReport   `json:"receipts"`
	Ledger   *ledger.Report `json:"ledger"`
	// Unused names the lists that no receipt states. Any rules out a pass.
	Unused []string `json:"unused_lists"`
	// Gap is set if the verdict is COULD NOT LOOK.
	*verdict.Gap
}

// A LineReport is the report on one receipt of a ledger.
type LineReport struct {
	Line int64 `json:"line"`
	*Report

	status    ledger.Status
	pre, post string // the digests that it states
}

func isReceipt(row canon.Value) bool {
	return row.Get("kind").Text() == Kind || strings.HasPrefix(row.Get("schema").Text(), schemaPrefix)
}

// CheckLedger verifies a ledger's chain, and checks each receipt in it against
// those of lists whose digests it states. lists is keyed by any name, such as a
// path. Rows that are not receipts count only for the chain.
func CheckLedger(path string, lists map[string]*List) *LedgerReport {
	byDigest, used := map[string]*List{}, map[string]bool{}
	for _, list := range lists {
		byDigest[list.Digest] = list
	}
	find := func(digest string) *List {
		list := byDigest[digest]
		if list != nil {
			used[list.Digest] = true
		}
		return list
	}
	r := &LedgerReport{Receipts: []LineReport{}, Unused: []string{}}
	r.Ledger = ledger.VerifyFile(path, ledger.Options{Select: isReceipt, Each: func(l *ledger.Line) error {
		if l.Selected {
			row := l.Value()
			pre, post := row.Get("pre").Get("digest").Text(), row.Get("post").Get("digest").Text()
			r.Receipts = append(r.Receipts, LineReport{l.Number, Check(row, path, find(pre), find(post)), l.Status, pre, post})
		}
		return nil
	}})
	r.weighLinks(path)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if !used[lists[name].Digest] {
			r.Unused = append(r.Unused, name)
		}
	}
	r.conclude(path)
	return r
}

// RequireSides withdraws a pass unless some receipt has pre as its list before,
// and some receipt post as its list after. Either may be nil.
func (r *LedgerReport) RequireSides(path string, pre, post *List) {
	hasPre, hasPost := pre == nil, post == nil
	for _, receipt := range r.Receipts {
		hasPre = hasPre || receipt.pre == pre.Digest
		hasPost = hasPost || receipt.post == post.Digest
	}
	if r.Verdict == verdict.Verified && (!hasPre || !hasPost) {
		r.Verdict, r.Gap = verdict.CouldNotLook, &verdict.Gap{
			LookedFor: "a receipt with each list on the side it was given for", Where: path, Reason: verdict.ReasonNameNotFound,
			Detail: "a list is stated only on the other side of a compaction; check that before and after are not swapped",
		}
	}
}

// weighLinks counts the receipts. None passes unless the chain covers its row.
func (r *LedgerReport) weighLinks(path string) {
	declared := map[int64]bool{}
	for _, d := range r.Ledger.Declared {
		declared[d.Line] = true
	}
	for _, receipt := range r.Receipts {
		if receipt.status == ledger.Broken && !declared[receipt.Line] {
			receipt.conclude(faults{"the row does not fit the ledger's chain"}, nil)
		} else if receipt.status != ledger.Intact {
			receipt.conclude(nil, &verdict.Gap{LookedFor: "the row's link", Where: path, Reason: verdict.ReasonBounded, Detail: "the ledger's chain does not cover this row"})
		}
		r.Add(receipt.Verdict)
	}
}

func (r *LedgerReport) conclude(path string) {
	gap := func(reason verdict.Reason, format string, args ...any) {
		r.Gap = &verdict.Gap{LookedFor: "compaction receipts and their lists", Where: path, Reason: reason, Detail: fmt.Sprintf(format, args...)}
	}
	switch {
	case r.Ledger.Verdict == verdict.Broken || r.Broken > 0:
		r.Verdict = verdict.Broken
	case r.Ledger.Verdict != verdict.Verified:
		r.Gap = r.Ledger.Gap
	case len(r.Receipts) == 0:
		gap(verdict.ReasonEmpty, "%s holds no compaction receipt; check the path", path)
	case len(r.Unused) > 0:
		gap(verdict.ReasonNameNotFound, "no receipt states the list in %s: it was changed, or belongs to another ledger", r.Unused[0])
	case r.CouldNotLook > 0:
		gap(verdict.ReasonBounded, "the chain holds, but %d of the receipts could not be checked in full; see their notes", r.CouldNotLook)
	default:
		r.Verdict = verdict.Verified
	}
}
