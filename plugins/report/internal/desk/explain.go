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

func explain(b *book, p pairing) Finding {
	r, c := b.decided, b.cover
	f := Finding{
		ID: b.ID, Name: quote.Visible(b.Name), Verdict: r.Verdict, Headline: headline(b), Readable: r.Err == nil, Unsure: p.open != "",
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
	switch {
	case r.TruncationChecked && r.Since.Truncated:
		truncation = "Rows are missing"
	case len(c.spans) > 0:
		truncation = "Checked, up to the pin"
	case r.TruncationChecked:
		truncation = "Not ruled out"
	}
	f.Facts = []Fact{
		{"Rows", number(r.Rows), r.Rows == 0},
		{"Breaks in the chain", breaks(r.Report), r.Breaks+r.DeclaredBreaks > 0},
		{"Truncation", truncation, len(c.spans) == 0},
		{"Rows that no pin covers", uncovered(r, c), len(c.gaps(r.Rows)) > 0},
	}
	f.Shows, f.Limits = shows(b), limits(b)
	if b.Strict {
		f.Shows = append(f.Shows, "The check was strict: whatever could not be checked counts as a break.")
	}
	return f
}

func headline(b *book) string {
	switch r := b.decided; {
	case r.Err != nil:
		return "The file could not be read, so nothing was checked."
	case r.Verdict == verdict.Verified && r.TruncationChecked:
		return "Every row fits the chain, and the ledger agrees with its pin."
	case r.Verdict == verdict.Verified:
		return "Every row fits the chain. With no pin to compare, rows could still be missing from the end."
	case b.onlyStrictBreaks() && !disagrees(r):
		return count(r.Breaks, "line") + " could not be checked, which a strict check does not allow."
	case b.lenient.Breaks > 0 && r.Rows == 0:
		return "No line of this file is a row. It may not be a ledger at all."
	case b.lenient.Breaks == 1:
		return "One line does not fit the chain."
	case b.lenient.Breaks > 0:
		return count(b.lenient.Breaks, "line") + " do not fit the chain."
	case r.Verdict == verdict.Broken && r.Since.Truncated:
		return "The ledger has fewer rows than when it was pinned."
	case r.Verdict == verdict.Broken:
		return "The ledger is not the one that was pinned."
	case r.Scope == ledger.ScopeEmpty:
		return "The ledger has no rows, so nothing was checked."
	case r.DeclaredBreaks > 0:
		return "The chain has " + count(r.DeclaredBreaks, "break") + " that the writer declared. A reason cannot be checked, so this is not a pass."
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

func uncovered(r *pin.Report, c cover) string {
	switch gaps := c.gaps(r.Rows); {
	case len(gaps) == 0:
		return "None"
	case len(c.spans) == 0:
		return "All " + number(r.Rows)
	default:
		return capital(nameRows(gaps))
	}
}

// disagrees reports whether the pins show a ledger to be wrong.
func disagrees(r *pin.Report) bool {
	return r.Since != nil && (r.Since.Truncated || r.Since.Rewritten || r.Since.Equivocation != nil)
}

func shows(b *book) []string {
	r, by, all := b.decided, b.by, []string{}
	switch {
	case b.lenient.Breaks > 0 && r.Rows > 0:
		all = append(all, "Each row carries a fingerprint of itself and of the row before. Where that does not fit, "+
			"the file is not as it was written: a row was changed, put in, removed or moved.")
	case r.Chained > 0 && b.lenient.Scope == ledger.ScopeFull:
		all = append(all, "Each row carries a fingerprint of itself and of the row before, and all of them fit. "+
			"So no row was changed, put in, moved or taken from the middle, unless the fingerprints from there on were made anew.")
	case r.Chained > 0:
		all = append(all, "Each row carries a fingerprint of itself and of the row before. Apart from the lines that are marked in the table, all that were read fit.")
	}
	if len(b.cover.spans) > 0 {
		all = append(all, fmt.Sprintf("A pin is a note of the ledger's length and last fingerprint, kept elsewhere. By %s, nothing in %s has changed since, and none of it was cut off.",
			pinNames(by, b.cover), nameRows(b.cover.spans)+unlessInexact(b.lenient)))
	} else if disagrees(r) {
		all = append(all, fmt.Sprintf("A pin is a note of the ledger's length and last fingerprint, kept elsewhere. If those in %s are for this ledger, "+
			"it was cut or rewritten after it was pinned.", quote.Visible(by.file.Name)))
	}
	return all
}

func unlessInexact(r *ledger.Report) string {
	if strings.Contains(r.Scope, "inexact_number") {
		return ", other than the last digits of an inexact number,"
	}
	return ""
}

func limits(b *book) (all []string) {
	r, by := b.decided, b.by
	const unseen = "could have been rewritten, and any number of rows cut from the end, without this check noticing."
	switch gaps := b.cover.gaps(r.Rows); {
	case !r.TruncationChecked:
		all = append(all, "Truncation was not checked, as no pin was compared. The whole ledger "+unseen+
			" A pin is a note of the ledger's length and last fingerprint, kept where the writer cannot change it.")
	case len(b.cover.spans) == 0:
		all = append(all, "That any row is as it was pinned. A pin vouches only for an unbroken chain that leads up to it.")
	case len(gaps) == 0:
		all = append(all, "Whether more rows were written after the pin, and then cut off.")
	default:
		all = append(all, fmt.Sprintf("No pin covers %s. That part %s", nameRows(gaps), unseen))
	}
	if r.TruncationChecked && by.file.inReport {
		all = append(all, "That the pins are genuine. They came with the ledger, and whoever can rewrite one can make the other. Add a copy that was kept out of the writer's reach.")
	} else if r.TruncationChecked {
		all = append(all, "That the pins are genuine. They count only if they were kept out of the writer's reach.")
	}
	if b.onlyStrictBreaks() && !disagrees(r) {
		all = append(all, "That anyone tampered with the ledger. The table says why each of those lines could not be checked.")
	} else if b.lenient.Breaks > 0 {
		all = append(all, "Who broke the chain, or why. An editor or a conversion can do it by accident.")
	}
	return append(all, "That a row is true, that its time is right, who wrote it, or that every action was recorded.")
}

// pinNames names the pins that give a cover.
func pinNames(set *pinSet, c cover) string {
	if len(c.spans) > 1 {
		return quote.Visible("the pins in " + set.file.Name)
	}
	name := "the pin in " + set.file.Name
	if at, _, ok := when.Parse(c.furthest.AsOf); ok {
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
