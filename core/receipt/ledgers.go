package receipt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The statuses of a [LedgerCheck]. The first that applies is given.
const (
	NotChecked   = "not_checked"    // there is no ledger file
	ChainBroken  = "chain_broken"   // at any row
	RowNotFound  = "row_not_found"  // no row has the receipt's digest and chain
	HeadMismatch = "head_mismatch"  // the row of the stated number has another chain
	CouldNotLook = "could_not_look" // the ledger could not be checked in full
	Consistent   = "consistent"
)

// A LedgerCheck is what was found of a receipt in its ledger.
type LedgerCheck struct {
	Status string `json:"status"`
	*Walk         // nil unless the ledger was read
}

// A Walk is the detail behind a [LedgerCheck].
type Walk struct {
	ChainOK     *bool         `json:"chain_ok"` // as [ledger.Report.OK]
	FirstBreak  *ledger.Break `json:"first_break"`
	RowPresent  bool          `json:"row_present"`
	ChainAtRows *string       `json:"chain_at_rows"`
}

// ledgerBeside returns where the ledger that a receipt names would be. Only its
// base name counts, so that a receipt cannot have any other folder read.
func ledgerBeside(receipt, stated string) string {
	name := stated[strings.LastIndexAny(stated, `/\`)+1:]
	if name == "." || !filepath.IsLocal(name) {
		return ""
	}
	return filepath.Join(filepath.Dir(receipt), name)
}

// checkLedgers reads each ledger that results want once.
func checkLedgers(results []*Result, named bool) {
	var paths []string
	groups := map[string][]*Result{}
	for _, r := range results {
		if r.wanted == "" {
			continue
		}
		if groups[r.wanted] == nil {
			paths = append(paths, r.wanted)
		}
		groups[r.wanted] = append(groups[r.wanted], r)
	}
	parallel.Each(len(paths), func(_ *struct{}, i int) {
		// A pipe is read only if the user named it: one that lies about would never end.
		info, err := os.Stat(paths[i])
		if !errors.Is(err, fs.ErrNotExist) && (named || err == nil && info.Mode().IsRegular() || errors.Is(err, fs.ErrPermission)) {
			checkLedger(paths[i], groups[paths[i]])
		}
		if !named {
			markStrangers(paths[i], groups[paths[i]])
		}
	})
}

func checkLedger(path string, results []*Result) {
	type row struct{ digest, chain string }
	found := make(map[row]*atomic.Bool, len(results))
	opts := ledger.Options{Select: func(v canon.Value) bool {
		if digest := v.Get("body_digest"); digest.Kind() == canon.String {
			if seen := found[row{digest.Text(), v.Get("chain").Text()}]; seen != nil {
				seen.Store(true)
			}
		}
		return false
	}}
	for _, r := range results {
		found[row{r.Digest, r.chain}], opts.Keep = new(atomic.Bool), append(opts.Keep, r.row)
	}
	report := ledger.VerifyFile(path, opts)
	for _, r := range results {
		r.LedgerPath = path
		r.Ledger.Status, r.ledgerFault = r.holdAgainst(report, r.chain != "" && found[row{r.Digest, r.chain}].Load())
	}
}

// markStrangers finds the sound receipts that nothing but a file name ties to a
// ledger without their row: neither it nor the pins beside it have their chain.
// That is no finding, since a forger could as well state another name.
func markStrangers(path string, results []*Result) {
	pinned := sync.OnceValue(func() map[string]bool {
		chains := map[string]bool{}
		if info, err := os.Stat(path + PinSuffix); err == nil && info.Mode().IsRegular() {
			claims := pin.ReadClaims(path + PinSuffix)
			for _, p := range slices.Concat(claims.Pins, claims.Sound) {
				chains[p.Chain] = true
			}
		}
		return chains
	})
	for _, r := range results {
		r.stranger = r.Ledger.Status == RowNotFound && r.chain != "" && r.DigestOK && len(r.Witness.Problems) == 0 &&
			(r.Ledger.ChainAtRows == nil || *r.Ledger.ChainAtRows != r.chain) && !pinned()[r.chain]
	}
}

// holdAgainst returns the ledger status, and why it is not Consistent.
func (r *Result) holdAgainst(report *ledger.Report, present bool) (status, why string) {
	if report.Err != nil {
		return CouldNotLook, "the ledger could not be read: " + report.Err.Error()
	}
	r.Ledger.Walk = &Walk{ChainOK: report.OK, FirstBreak: report.FirstBreak, RowPresent: present}
	chain, ok := report.ChainAt(r.row)
	if ok {
		r.Ledger.ChainAtRows = &chain
	}
	switch {
	case report.Verdict == verdict.Broken:
		return ChainBroken, fmt.Sprintf("the ledger is broken: %v", report.FirstBreak)
	case report.Scope == ledger.ScopeSizeLimit: // the row may be in what was not read
	case !present:
		return RowNotFound, fmt.Sprintf("no row of the ledger has this receipt's digest and chain; if it was not issued in %.200s, pass its own ledger as --ledger FILE", filepath.Base(r.LedgerPath))
	case r.row < 1:
		return HeadMismatch, `the ledger block has no row number in "rows"`
	case !ok || chain != r.chain:
		return HeadMismatch, fmt.Sprintf("row %d of the ledger does not have this receipt's chain", r.row)
	case report.Verdict == verdict.Verified:
		return Consistent, ""
	}
	return CouldNotLook, "the ledger could not be checked in full: " + report.Detail
}
