// Package cohort sums up many receipts for someone who has to rely on them: as a
// [Report] with a row for each, or as an [Archive] that holds them and what is
// needed to verify them again.
package cohort

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Report has a row for each receipt, whatever its verdict. Scores are never summed up.
type Report struct {
	Header Header
	Rows   []Row
	Counts verdict.Counts

	inputs []string // the receipts and ledgers
}

// A Header says what a report is of. Its counts are text, as all in a report is.
type Header struct {
	Report       string `json:"report"`
	Source       string `json:"source"`
	Ledger       string `json:"ledger"`
	Issuer       string `json:"issuer"`
	Cohort       string `json:"cohort"`
	GeneratedAt  string `json:"generated_at"`
	Receipts     string `json:"receipts_counted"`
	Verified     string `json:"verified"`
	Failed       string `json:"failed"`
	Undetermined string `json:"undetermined"`
	Passes       string `json:"verification_passes"`
	Proves       string `json:"scope_proves"`
	DoesNotProve string `json:"scope_does_not_prove"`
}

// A Row is what one receipt states, and what checking it found. Unless Verdict
// is "ok", nothing vouches for the rest.
type Row struct {
	File     string `json:"file"`
	ID       string `json:"receipt_id"`
	Issuer   string `json:"issuer"`
	Cohort   string `json:"cohort"`
	Trainee  string `json:"trainee"`
	Scenario string `json:"scenario"`
	Score    string `json:"score"`
	IssuedAt string `json:"issued_at"`
	Verdict  string `json:"verdict"`
	Ledger   string `json:"ledger"`
	Anchor   string `json:"anchor"`
	Reason   string `json:"reason"`

	verdict              verdict.Verdict
	proves, doesNotProve string
}

// newReport sums up rows under a header that has its source, ledger and time.
func newReport(h Header, rows []Row) *Report {
	var counts verdict.Counts
	for _, row := range rows {
		counts.Add(row.verdict)
	}
	h.Report = "arcaeon-receipt roster report"
	h.Issuer = shared(rows, "issuer", func(r *Row) string { return r.Issuer })
	h.Cohort = shared(rows, "cohort", func(r *Row) string { return r.Cohort })
	h.Receipts, h.Verified = strconv.Itoa(len(rows)), strconv.Itoa(counts.Verified)
	h.Failed, h.Undetermined = strconv.Itoa(counts.Broken), strconv.Itoa(counts.CouldNotLook)
	h.Passes = "each receipt's body digest was recomputed, and its row looked up in its ledger, whose whole chain was checked; no witness was contacted"
	h.Proves = scopes(rows, func(r *Row) string { return r.proves })
	h.DoesNotProve = scopes(rows, func(r *Row) string { return r.doesNotProve })
	return &Report{Header: h, Rows: rows, Counts: counts}
}

// distinct returns each value of a field once, in order of appearance.
func distinct(rows []Row, field func(*Row) string) (values []string) {
	seen := map[string]bool{}
	for i := range rows {
		if value := field(&rows[i]); !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

func shared(rows []Row, name string, field func(*Row) string) string {
	switch values := distinct(rows, field); {
	case len(values) > 1:
		return fmt.Sprintf("(mixed) see the %s column", name)
	case len(values) == 0 || values[0] == "":
		return "(none stated)"
	default:
		return values[0]
	}
}

func scopes(rows []Row, field func(*Row) string) string {
	return strings.Join(slices.DeleteFunc(distinct(rows, field), func(s string) bool { return s == "" }), " | ")
}

// JSON returns the report as {header, columns, rows}.
func (r *Report) JSON() ([]byte, error) {
	columns, _ := fields(Row{})
	return jsonForm.Line(struct {
		Header  Header   `json:"header"`
		Columns []string `json:"columns"`
		Rows    []Row    `json:"rows"`
	}{r.Header, columns, r.Rows})
}

var jsonForm = canon.Form{KeepOrder: true, ASCII: true, Indent: 1}
