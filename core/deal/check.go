package deal

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Dispute names a deal and the files to check it in.
type Dispute struct {
	Deal          string
	Buyer, Seller string // the tapes' paths
	// Pins is the path of pins to hold the tapes against, if any: see [pin.ReadClaims].
	Pins string
	// The tapes' namespaces among Pins, if known.
	BuyerNamespace, SellerNamespace string
}

// Check lines up the two tapes, which may be in use. It reads both at once, and
// keeps only this deal's rows.
func Check(d Dispute) *Report {
	var pins *pin.Claims
	var pinnedRows []int64
	if d.Pins != "" {
		pins = pin.ReadClaimsOf(d.Pins, string(Buyer), string(Seller))
		for _, p := range slices.Concat(pins.Pins, pins.Sound) {
			pinnedRows = append(pinnedRows, p.Rows)
		}
	}
	buyer := &tape{party: Buyer, path: d.Buyer, namespace: d.BuyerNamespace}
	seller := &tape{party: Seller, path: d.Seller, namespace: d.SellerNamespace}
	stale := []*tape{buyer, seller}
	// The tapes are not read at one instant, so a step that one lacks may have
	// been written to it just after. Such a tape is read again.
	const readings = 3
	for reading := 1; ; reading++ {
		var loading sync.WaitGroup
		for _, t := range stale {
			loading.Go(func() { t.load(d.Deal, pinnedRows) })
		}
		loading.Wait()
		r := newReport(d, buyer, seller)
		r.compare()
		stale = slices.DeleteFunc(r.tapes(), func(t *tape) bool { return !r.lacksStep(t.party) || !t.grown() })
		if len(stale) == 0 || reading == readings {
			r.hold(pins)
			r.conclude()
			r.describe()
			return r
		}
	}
}

func (r *Report) lacksStep(p Party) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Verdict == verdict.Missing && f.Side == p })
}

func (r *Report) compare() {
	for _, t := range r.tapes() {
		if t.why != "" {
			r.addGap("the %s tape %s: %s", t.party, t.path, t.why)
		}
		r.Findings = append(r.Findings, t.findings...)
	}
	if !r.buyer.readable() || !r.seller.readable() {
		return
	}
	looked := 0
	for _, step := range []Step{StepCommit, StepPay, StepShip, StepDeliver, StepCancel} {
		bought, sold := r.buyer.kept[step], r.seller.kept[step]
		if step != StepCommit && step != StepPay && (len(bought) == 0 || len(sold) == 0) {
			continue // one party alone may know of it
		}
		for k := range max(len(bought), len(sold)) {
			r.pair(step, k, bought, sold)
			looked++
		}
	}
	if recorded := mandates(r.buyer.kept[StepMandate], nil); len(r.buyer.kept[StepMandate]) > 0 {
		for k, commit := range r.seller.kept[StepCommit] {
			cited := commit.shared().Get("mandate_digest")
			if _, known := recorded[cited.Text()]; !known && !cited.Unset() {
				r.add(verdict.Altered, StepCommit, int64(k+1), Seller, Seller, "the seller cites a mandate that the buyer tape does not have")
			}
		}
	}
	if len(r.buyer.rows)+len(r.seller.rows) == 0 {
		r.addGap("neither tape has a row of deal %q; check the id", r.Deal)
	} else if looked == 0 {
		r.addGap("there is nothing to compare yet: neither tape has a commit or a payment of this deal")
	}
}

func (r *Report) pair(step Step, k int, bought, sold []*row) {
	const lone = "the %s tape has this step in row %d, and the %s tape does not have it"
	switch number := int64(k + 1); {
	case k >= len(sold):
		r.add(verdict.Missing, step, number, Seller, Buyer, fmt.Sprintf(lone, Buyer, bought[k].number, Seller))
	case k >= len(bought):
		r.add(verdict.Missing, step, number, Buyer, Seller, fmt.Sprintf(lone, Seller, sold[k].number, Buyer))
	case bought[k].digest == sold[k].digest:
		r.Matched++
	default:
		paths := differences(nil, "", bought[k].shared(), sold[k].shared())
		slices.Sort(paths)
		r.add(verdict.Altered, step, number, "", Buyer, "the tapes differ in "+strings.Join(paths, ", "))
	}
}

// differences appends the dotted paths at which two objects differ.
func differences(paths []string, prefix string, a, b canon.Value) []string {
	others := map[string]canon.Value{}
	for key, value := range b.Members() {
		others[key] = value
	}
	for key, value := range a.Members() {
		other, both := others[key]
		delete(others, key)
		if value.Kind() == canon.Object && other.Kind() == canon.Object {
			paths = differences(paths, prefix+key+".", value, other)
		} else if !both || !bytes.Equal(canon.Form{}.Append(nil, value), canon.Form{}.Append(nil, other)) {
			paths = append(paths, prefix+key)
		}
	}
	for key := range others {
		paths = append(paths, prefix+key)
	}
	return paths
}
