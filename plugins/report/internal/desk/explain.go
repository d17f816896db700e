package desk

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/when"
	"github.com/arcaeon-go/arcaeon/plugins/report/internal/sheet"
)

// A Finding is a ledger's report, in words for someone who is no programmer.
type Finding struct {
	ID       int             `json:"id"`
	Name     string          `json:"name"`
	Verdict  verdict.Verdict `json:"verdict"`
	Headline string          `json:"headline"`
	// FirstBreak and Notes are as "arcaeon verify" prints them.
	FirstBreak string   `json:"firstBreak"`
	BreakLine  int64    `json:"breakLine"`
	Notes      []string `json:"notes"`

	Facts  []Fact   `json:"facts"`
	Shows  []string `json:"shows"`
	Limits []string `json:"limits"`

	Readable bool   `json:"readable"`
	Sets     []int  `json:"sets"`    // the pins that it was held against
	Unsure   bool   `json:"unsure"`  // the reader has to choose them
	Head     string `json:"head"`    // the last chain
	Printed  string `json:"printed"` // all that "arcaeon verify" prints
}

// A Fact is a figure that stands under the verdict.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
	Heed  bool   `json:"heed"`
}

func explain(b *book, p pairing, by *pinSet) Finding {
	r := b.decided
	f := Finding{
		ID: b.ID, Name: quote.Visible(b.Name), Verdict: r.Verdict, Headline: headline(r), Readable: r.Err == nil, Unsure: p.open != "",
		Notes: notes(r), Facts: []Fact{}, Shows: []string{}, Limits: []string{}, Sets: []int{},
	}
	printed, _ := canon.Form{KeepOrder: true, ASCII: true, Indent: 1}.Line(r) // a report always marshals
	f.Printed = string(printed)
	for _, set := range p.sets {
		f.Sets = append(f.Sets, set.id)
	}
	if r.Err != nil {
		return f
	}
	if r.FirstBreak != nil {
		f.FirstBreak, f.BreakLine = quote.Visible(r.FirstBreak.String()), r.FirstBreak.Line
	}
	if r.Chained > 0 {
		f.Head = quote.Visible(r.Head())
	}
	truncation := "Not checked"
	if r.TruncationChecked && r.Since.Truncated {
		truncation = "Rows are missing"
	} else if r.TruncationChecked {
		truncation = "Checked, up to the pin"
	}
	f.Facts = []Fact{
		{"Rows", number(r.Rows), r.Rows == 0},
		{"Breaks in the chain", breaks(r.Report), r.Breaks+r.DeclaredBreaks > 0},
		{"Truncation", truncation, !r.TruncationChecked || r.Since.Truncated},
		{"Rows that no pin covers", uncovered(r), covered(r) != sheet.Span{From: 1, To: r.Rows}},
	}
	f.Shows, f.Limits = shows(r, by), limits(r, by)
	if b.Strict {
		f.Shows = append(f.Shows, "The check was strict: whatever could not be checked counts as a break.")
	}
	return f
}

func headline(r *pin.Report) string {
	switch {
	case r.Err != nil:
		return "The file could not be read, so nothing was checked."
	case r.Verdict == verdict.Verified && r.TruncationChecked:
		return "Every row fits the chain, and the ledger agrees with its pin."
	case r.Verdict == verdict.Verified:
		return "Every row fits the chain. With no pin to compare, rows could still be missing from the end."
	case r.Breaks > 0 && r.Rows == 0:
		return "No line of this file is a row. It may not be a ledger at all."
	case r.Breaks == 1:
		return "One line does not fit the chain."
	case r.Breaks > 0:
		return count(r.Breaks, "line") + " do not fit the chain."
	case r.Verdict == verdict.Broken && r.Since.Truncated:
		return "The ledger has fewer rows than when it was pinned."
	case r.Verdict == verdict.Broken:
		return "The ledger is not the one that was pinned."
	case r.Scope == ledger.ScopeEmpty:
		return "The ledger has no rows, so nothing was checked."
	}
	return "Nothing was found wrong, but not everything could be checked. This is not a pass."
}

// notes adds to the report's notes why it, or its comparison with pins, is incomplete.
func notes(r *pin.Report) []string {
	all := append([]string{}, r.Notes...)
	if r.Gap != nil && r.Reason != verdict.ReasonBounded && r.Scope != ledger.ScopeEmpty {
		all = append(all, r.Where+": "+r.Detail)
	}
	if r.Since != nil && r.Since.Detail != "" && (r.Gap == nil || r.Detail != r.Since.Detail) {
		all = append(all, "no pin was compared: "+r.Since.Detail)
	}
	const mostDeclared = 5 // the table lists them all
	for _, d := range r.Declared[:min(len(r.Declared), mostDeclared)] {
		all = append(all, d.String())
	}
	for i, note := range all {
		all[i] = quote.Visible(note)
	}
	return all
}

// covered returns the rows that a pin fixes. A pin reaches back along the chain,
// and so no further than a break, be it declared.
func covered(r *pin.Report) sheet.Span {
	if r.Verdict == verdict.Broken || !r.TruncationChecked || r.Since.AtPin == nil || r.Since.Matches == nil {
		return sheet.Span{}
	}
	span := sheet.Span{From: r.Prechain + 1, To: r.Since.PinnedRows}
	for _, d := range r.Declared {
		if d.Row <= span.To {
			span.From = max(span.From, d.Row+1)
		}
	}
	if span.From > span.To {
		return sheet.Span{}
	}
	return span
}

func uncovered(r *pin.Report) string {
	span := covered(r)
	var parts []string
	if span.From > 1 {
		parts = append(parts, rows(1, span.From-1))
	}
	if span.To < r.Rows {
		parts = append(parts, rows(span.To+1, r.Rows))
	}
	switch {
	case len(parts) == 0:
		return "None"
	case span.To == 0:
		return "All " + number(r.Rows)
	}
	return capital(strings.Join(parts, " and "))
}

func shows(r *pin.Report, by *pinSet) (all []string) {
	all = []string{}
	switch {
	case r.Breaks > 0 && r.Rows > 0:
		all = append(all, "Each row carries a fingerprint of itself and of the row before. Where that does not fit, "+
			"the file is not as it was written: a row was changed, put in, removed or moved.")
	case r.Chained > 0 && r.Scope == ledger.ScopeFull:
		all = append(all, "Each row carries a fingerprint of itself and of the row before, and all of them fit. "+
			"So no row was changed, put in, removed or moved, unless every row after it was rewritten too.")
	case r.Chained > 0:
		all = append(all, "Each row carries a fingerprint of itself and of the row before. Apart from the lines that are marked in the table, all that were read fit.")
	}
	if span := covered(r); span.To > 0 {
		all = append(all, fmt.Sprintf("A pin is a note of the ledger's length and last fingerprint, kept elsewhere. By %s, nothing in %s has changed since, and none of it was cut off.",
			pinName(by), rows(span.From, span.To)))
	} else if r.Verdict == verdict.Broken && r.Since != nil && (r.Since.Truncated || r.Since.Rewritten || r.Since.Equivocation != nil) {
		all = append(all, fmt.Sprintf("A pin is a note of the ledger's length and last fingerprint, kept elsewhere. If those in %s are for this ledger, "+
			"it was cut or rewritten after it was pinned.", quote.Visible(by.file.Name)))
	}
	return all
}

func limits(r *pin.Report, by *pinSet) (all []string) {
	const unseen = "could have been rewritten, and any number of rows cut from the end, without this check noticing."
	switch span := covered(r); {
	case !r.TruncationChecked:
		all = append(all, "Truncation was not checked, as no pin was compared. The whole ledger "+unseen+
			" A pin is a note of the ledger's length and last fingerprint, kept where the writer cannot change it.")
	case span.To == 0:
		all = append(all, "That any row is as it was pinned. A pin vouches only for an unbroken chain that leads up to it.")
	case span == sheet.Span{From: 1, To: r.Rows}:
		all = append(all, "Whether more rows were written after the pin, and then cut off.")
	default:
		all = append(all, fmt.Sprintf("No pin covers %s. That part %s", strings.ToLower(uncovered(r)), unseen))
	}
	if r.TruncationChecked && by.file.inReport {
		all = append(all, "That the pins are genuine. They came with the ledger, and whoever can rewrite one can make the other. Add a copy that was kept out of the writer's reach.")
	} else if r.TruncationChecked {
		all = append(all, "That the pins are genuine. They count only if they were kept out of the writer's reach.")
	}
	if r.Breaks > 0 {
		all = append(all, "Who broke the chain, or why. An editor or a conversion can do it by accident.")
	}
	return append(all, "That a row is true, that its time is right, who wrote it, or that every action was recorded.")
}

// pinName names the latest pin of a set.
func pinName(set *pinSet) string {
	name := "the pin in " + set.file.Name
	if at, _, ok := when.Parse(set.pins[len(set.pins)-1].AsOf); ok {
		name += at.UTC().Format(", which is dated 2 January 2006 at 15:04 UTC")
	}
	return quote.Visible(name)
}

func breaks(r *ledger.Report) string {
	switch {
	case r.DeclaredBreaks > 0 && r.Breaks > 0:
		return number(r.Breaks) + ", and " + number(r.DeclaredBreaks) + " declared"
	case r.DeclaredBreaks > 0:
		return number(r.DeclaredBreaks) + " declared"
	case r.Breaks > 0:
		return number(r.Breaks)
	}
	return "None"
}

func rows(from, to int64) string {
	if from == to {
		return "row " + number(from)
	}
	return "rows " + number(from) + " to " + number(to)
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// number spells a count with commas.
func number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
