package vet

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// differences says how a claimed grade departs from the one that was found.
func differences(claimed, found *TargetGrade) (reasons []string) {
	if claimed.Verdict != found.Verdict {
		reasons = append(reasons, fmt.Sprintf("the verdict is %q, and the grade states %.80q", found.Verdict, claimed.Verdict))
	}
	a, b := claimed.facts(), found.facts()
	for _, fact := range slices.Sorted(maps.Keys(b)) {
		if b[fact] > a[fact] {
			reasons = append(reasons, "the grade lacks "+fact)
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(a)) {
		if a[fact] > b[fact] {
			reasons = append(reasons, "the source does not give "+fact)
		}
	}
	if !reflect.DeepEqual(claimed.RecordStatic, found.RecordStatic) {
		reasons = append(reasons, "record_static differs")
	}
	return reasons
}

// facts counts what a grade claims, in words that name no prose.
func (g *TargetGrade) facts() map[string]int {
	facts := map[string]int{}
	add := func(format string, args ...any) { facts[fmt.Sprintf(format, args...)]++ }
	describe := func(f finding.Finding) string {
		text := fmt.Sprintf("%s %s finding at %s:%d", f.Severity, f.Check, f.File, f.Line)
		if f.Gates != nil {
			text += fmt.Sprintf(" with the gates %+v", *f.Gates)
		}
		for _, step := range f.Via {
			text += fmt.Sprintf(" via %s:%d", step.File, step.Line)
		}
		return text
	}
	for _, f := range g.Findings {
		add("the %s", describe(f))
	}
	for _, s := range g.Suppressed {
		add("the suppressed %s", describe(s.Finding))
	}
	for _, name := range g.ChecksRun {
		add("%s in checks_run", name)
	}
	for _, file := range g.FilesScanned {
		add("%s in files_scanned", file)
	}
	for file, word := range g.PerFile {
		add("the verdict %q on %s", word, file)
	}
	for _, h := range g.Handlers {
		add("the handler %s at %s:%d", h.Name, h.File, h.Line)
	}
	for _, u := range g.Unread {
		add("the unread source at %s:%d", u.File, u.Line)
	}
	add("a handler_count of %d", g.HandlerCount)
	add("a suppressed_count of %d", g.SuppressedCount)
	if g.Gap != nil {
		add("the reason_word %q", g.Reason)
	}
	return facts
}
