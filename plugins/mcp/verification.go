package main

import "github.com/arcaeon-go/arcaeon/core/ledger"

// counts are the parts of a report that every verifying tool gives.
type counts struct {
	Verdict        string   `json:"verdict"`
	Rows           int64    `json:"rows"`
	Chained        int64    `json:"chained"`
	Prechain       int64    `json:"prechain"`
	Breaks         int64    `json:"breaks"`
	DeclaredBreaks int64    `json:"declared_breaks"`
	Declared       []string `json:"declared"`
	Scope          string   `json:"verified_scope"`
	Note           string   `json:"note,omitempty"`
}

type firstBreak struct {
	Line   *int64  `json:"first_break"`
	Detail *string `json:"first_break_detail"`
}

type verification struct {
	OK *bool `json:"ok"`
	counts
	firstBreak
}

// summarise never gives ok false, the answer for tampering, for a ledger that
// could not be read.
func summarise(r *ledger.Report) (v verification) {
	v.counts = counts{Verdict: r.Verdict.String(), Declared: []string{}, Scope: ledger.ScopeEmpty}
	if r.Gap != nil {
		v.Note = r.Detail
	}
	if r.Err != nil {
		return v
	}
	v.OK, v.Rows, v.Chained, v.Prechain = r.OK, r.Rows, r.Chained, r.Prechain
	v.Breaks, v.DeclaredBreaks, v.Scope = r.Breaks, r.DeclaredBreaks, r.Scope
	for _, d := range r.Declared {
		v.Declared = append(v.Declared, d.String())
	}
	if r.FirstBreak != nil {
		v.firstBreak = firstBreak{&r.FirstBreak.Line, new(r.FirstBreak.String())}
	}
	return v
}
