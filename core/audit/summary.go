package audit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/quote"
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
		add(": %s", quote.Markdown(m.SystemID))
	}
	provider, period := "not given", "no record has a time"
	if m.Provider != "" {
		provider = quote.Markdown(m.Provider)
	}
	if m.Period.From != nil {
		period = quote.Markdown(*m.Period.From) + " to " + quote.Markdown(*m.Period.To)
	}
	add("\n\n- Provider: %s\n- Records: %d\n- Period: %s\n- Exported: %s\n- Tool: %s\n",
		provider, m.RecordCount, period, m.GeneratedAt, quote.Markdown(m.Tool))

	add("\n## Integrity\n\n**%v** (`%s`). %s\n\n", i.Verdict, i.Finding, inWords[i.Finding])
	if b.Why != "" {
		add("- Cause: %s\n", quote.Markdown(b.Why))
	} else if i.Witness.Standing != nil {
		add("- Pin: %s\n", quote.Markdown(i.Witness.Detail))
	}
	add("- Witness: `%s`, independence `%s`. %s\n", i.Witness.Kind, i.Witness.Independence, i.Witness.Note)
	add("- Scope of the check (`verified_scope`): `%s`\n- Unreadable lines: %d\n", i.Scope, i.UnreadableLines)
	add("- SHA-256 of `%s`: `%s`\n", recordsFile, i.RecordsSHA256)
	if i.Notes != nil {
		add("\n## Instrument notes\n\nThe exporter's own words on what this check cannot see:\n\n%s", quote.Fenced(*i.Notes))
	}
	add("%s\n## Event counts\n\n", legalContext)
	for _, name := range slices.Sorted(maps.Keys(m.EventCounts)) {
		add("- %s: %d\n", quote.Markdown(name), m.EventCounts[name])
	}
	if len(m.EventCounts) == 0 {
		add("None.\n")
	}
	return page
}
