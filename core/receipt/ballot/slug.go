package ballot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxSlug leaves room in a file name for a line number and a suffix.
const maxSlug = 120

// slug returns the ASCII letters and digits of a name, with "_" between runs.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	joined := strings.Join(words, "_")
	return cmp.Or(strings.TrimRight(joined[:min(len(joined), maxSlug)], "_"), "trainee")
}

// nameFiles gives each entry a slug of its own. The first to want one has it,
// and the others get their line number too.
func nameFiles(entries []Entry) {
	taken := make(map[string]bool, len(entries))
	var later []*Entry
	for i := range entries {
		e := &entries[i]
		if e.Slug = slug(e.Trainee); taken[e.Slug] || isDevice(e.Slug) {
			later = append(later, e)
		}
		taken[e.Slug] = true
	}
	for _, e := range later {
		for taken[e.Slug] {
			e.Slug = fmt.Sprintf("%s_%d", e.Slug, e.Line)
		}
		taken[e.Slug] = true
	}
}

// isDevice reports whether Windows keeps a name for itself, whatever suffix follows.
func isDevice(slug string) bool {
	if len(slug) == 4 && slug[3] <= '9' {
		return slug[:3] == "com" || slug[:3] == "lpt"
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, slug)
}

// identity is the same for two ways to type one name.
func identity(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}
