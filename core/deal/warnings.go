package deal

import (
	"fmt"
	"maps"
	"slices"
)

func (r *Report) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// warn lists what two tapes can agree on, and a reader should still know.
func (r *Report) warn() {
	r.warnOfMandates()
	bought, sold := r.buyer.oddAmounts(), r.seller.oddAmounts()
	sellerOnly := map[string]bool{}
	for _, words := range sold {
		sellerOnly[words] = true
	}
	for _, words := range bought {
		if sellerOnly[words] {
			r.warnf("on both tapes, %s", words)
		} else {
			r.warnf("on the buyer tape, %s", words)
		}
		delete(sellerOnly, words)
	}
	for _, words := range sold {
		if sellerOnly[words] {
			r.warnf("on the seller tape, %s", words)
		}
	}
}

func (r *Report) warnOfMandates() {
	bodies := mandates(r.buyer.kept[StepMandate], nil)
	spent, commits := map[string]*sum{}, map[string]int{}
	for k, row := range r.buyer.kept[StepCommit] {
		s, cited, terms := row.recorded(), row.cited(), row.shared().Get("terms")
		body, known := bodies[cited]
		// The buyer's word is taken only where the check cannot be repeated.
		if at, ok := parseTime(row.ts); ok && s.inside != "false" && (!known || !body.Unset()) {
			if again := judge(bodies, cited, terms, at); again.inside != "true" {
				s = again
			}
		}
		if s.inside == "false" {
			r.warnf("commit#%d is outside its mandate: %s", k+1, s.reason)
		} else if s.inside != "true" {
			r.warnf("commit#%d could not be held against its mandate: %s", k+1, s.reason)
		}
		if known && (body.Unset() || terms.Get("currency").Text() == body.Get("currency").Text()) {
			// A negative total must not make room for another.
			if total := spelling(terms.Get("total")); isAmount(total) {
				entry(spent, cited).add(total)
				commits[cited]++
			}
		}
	}
	for _, cited := range slices.Sorted(maps.Keys(spent)) {
		stated, total, n := spelling(bodies[cited].Get("cap")), spent[cited], commits[cited]
		switch limit, ok := parseAmount(stated); {
		case n < 2:
		case !ok || total.unknown:
			r.warnf("%d commits cite one mandate, and their sum could not be held against its cap", n)
		case total.value().exceeds(limit):
			r.warnf("%d commits together come to %v, which is over their mandate's cap of %s", n, total, stated)
		}
	}
}

func isAmount(text string) bool {
	_, ok := parseAmount(text)
	return ok
}

func entry(sums map[string]*sum, key string) *sum {
	if sums[key] == nil {
		sums[key] = new(sum)
	}
	return sums[key]
}

// oddAmounts holds each total against its items, and the payments against the totals.
func (t *tape) oddAmounts() (odd []string) {
	say := func(format string, args ...any) { odd = append(odd, fmt.Sprintf(format, args...)) }
	owed, paid := map[string]*sum{}, map[string]*sum{} // by currency
	for k, row := range t.kept[StepCommit] {
		terms := row.shared().Get("terms")
		stated := spelling(terms.Get("total"))
		entry(owed, terms.Get("currency").Text()).add(stated)
		var items sum
		for item := range terms.Get("items").Items() {
			items.add(spelling(item.Get("qty")), spelling(item.Get("unit_price")))
		}
		if total, ok := parseDecimal(stated); !ok || items.unknown {
			say("the total of commit#%d could not be held against its items: an amount is no plain decimal, or is too long", k+1)
		} else if total != items.value() {
			say("commit#%d has a total of %s, but its items come to %v", k+1, stated, &items)
		}
	}
	for _, row := range t.kept[StepPay] {
		shared := row.shared()
		entry(paid, shared.Get("currency").Text()).add(spelling(shared.Get("amount")))
	}
	if len(paid) == 0 {
		return odd // not paid yet
	}
	for currency := range paid {
		entry(owed, currency)
	}
	for _, currency := range slices.Sorted(maps.Keys(owed)) {
		if due, given := owed[currency], entry(paid, currency); due.unknown || given.unknown {
			say("the payments in %s could not be held against the total: an amount is no plain decimal, or is too long", currency)
		} else if due.value() != given.value() {
			say("the payments come to %v %s, but the committed total is %v %[2]s", given, currency, due)
		}
	}
	return odd
}
