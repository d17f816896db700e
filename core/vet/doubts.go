package vet

import (
	"fmt"
	"path"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/quote"
)

// describeDoubts says which flows go through modules that were not read, and what
// to scan instead. It returns "" if none does.
func (g *TargetGrade) describeDoubts(t *target) string {
	flows, first, above := 0, "", 0
	for _, f := range g.Findings {
		if f.UnreadModule == "" {
			continue
		}
		if flows++; flows == 1 {
			first = g.quotes.prose(f.UnreadModule)
		}
		above = max(above, strings.Count(f.UnreadModule+"/", "../"))
	}
	if flows == 0 {
		return ""
	}
	fix := "to read it too, run: arcaeon vet " + quote.ShellPath(path.Join(g.Folder, strings.Repeat("../", above)))
	if t.root != nil && above == 0 {
		fix = "it is missing, pruned or not parsed, so scan a folder in which it can be read"
	}
	return fmt.Sprintf("%s cannot be judged without code of the project that was not read, such as %s; %s", count(flows, "flow"), first, fix)
}
