package audit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var inWords = map[Finding]string{
	Fail:               "The chain is broken: a line does not fit the ones before it.",
	RewriteDetected:    "The records link to one another, but are not the ones that were pinned.",
	TruncationDetected: "Records that were pinned are missing.",
	WitnessCheckFailed: "No break was found, but the records could not be held against a pin. This is not a pass.",
	EmptyLog:           "There are no records, so nothing was checked. This is not a pass.",
	UnverifiedScope:    "No break was found, but not every record could be checked. This is not a pass.",
	ModuloTruncation:   "Every record links to the one before. Whether any were cut from the end was not checked.",
	Pass:               "Every record links to the one before, and the records agree with their pins.",
}

const legalContext = `
## How this maps to EU AI Act Article 12

Article 12 asks that a high-risk AI system can record events automatically over its lifetime. ` + "`records.jsonl`" + ` is such a
record, and ` + "`manifest.json`" + ` lists what it holds. The Act does not ask for tamper evidence. The chain adds that, so that a
reader need not take the record on trust.

## What this is NOT

This is neither legal advice nor a statement of compliance. It does not show that a record is accurate, that every action
was recorded, who wrote a record, or that its time is right. This page is the exporter's word, and nothing checks it.
Check the records with ` + "`arcaeon audit verify`" + `, and against a pin or checkpoint from someone else.
`

// summary returns the page for people.
func (b *Bundle) summary() []byte {
	i, m := b.Integrity, b.Manifest
	page := []byte("# Article 12 audit export")
	add := func(format string, args ...any) { page = fmt.Appendf(page, format, args...) }
	if m.SystemID != "" {
		add(": %s", asText(m.SystemID))
	}
	provider, period := "not given", "no record has a time"
	if m.Provider != "" {
		provider = asText(m.Provider)
	}
	if m.Period.From != nil {
		period = asText(*m.Period.From) + " to " + asText(*m.Period.To)
	}
	add("\n\n- Provider: %s\n- Records: %d\n- Period: %s\n- Exported: %s\n- Tool: %s\n",
		provider, m.RecordCount, period, m.GeneratedAt, asText(m.Tool))

	add("\n## Integrity\n\n**%v** (`%s`). %s\n\n", i.Verdict, i.Finding, inWords[i.Finding])
	if b.Why != "" {
		add("- Cause: %s\n", asText(b.Why))
	} else if i.Witness.Standing != nil {
		add("- Pin: %s\n", asText(i.Witness.Detail))
	}
	add("- Witness: `%s`, independence `%s`. %s\n", i.Witness.Kind, i.Witness.Independence, i.Witness.Note)
	add("- Scope of the check (`verified_scope`): `%s`\n- Unreadable lines: %d\n", i.Scope, i.UnreadableLines)
	add("- SHA-256 of `%s`: `%s`\n", recordsFile, i.RecordsSHA256)
	if i.Notes != nil {
		add("\n## Instrument notes\n\nThe exporter's own words on what this check cannot see:\n\n%s", fenced(*i.Notes))
	}
	add("%s\n## Event counts\n\n", legalContext)
	for _, name := range slices.Sorted(maps.Keys(m.EventCounts)) {
		add("- %s: %d\n", asText(name), m.EventCounts[name])
	}
	if len(m.EventCounts) == 0 {
		add("None.\n")
	}
	return page
}

// markup matches what Markdown could read as more than text within a line: its
// punctuation, an underscore at a word's edge, a bare link, and a list's marker.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\\\\`*\\[\\]<>&#|~$@]|\\b_+|_+\\b|://|(?i:www)\\.|^ *(?:[-+]|\\d+[.)](?: |$))")
})

// asText returns s as Markdown that shows s, on one line.
func asText(s string) string {
	if s == "" || strings.TrimSpace(s) != s {
		s = `"` + s + `"`
	}
	var visible strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			visible.WriteRune(r)
		} else {
			fmt.Fprintf(&visible, "%U", r)
		}
	}
	return markup().ReplaceAllStringFunc(visible.String(), func(match string) string {
		var escaped strings.Builder
		for _, r := range match {
			if unicode.IsPunct(r) || unicode.IsSymbol(r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

// fenced returns text as a code block that it cannot end.
func fenced(text string) string {
	longest := 2
	for _, run := range regexp.MustCompile("```+").FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}
