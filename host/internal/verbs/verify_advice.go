package verbs

import (
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/audit"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// advise tells a person, on stderr, what the report on one ledger comes to.
func advise(env *verb.Env, path string, r *ledger.Report, strict bool) {
	switch {
	case r.Gap != nil && r.Resembles() != "":
		env.Notef("%v: %v; %s", r.Verdict, r.AsError(), r.Resembles())
	case r.Gap != nil:
		env.Notef("%v: %v", r.Verdict, r.AsError())
	case r.Verdict == verdict.Broken:
		env.Notef("%v: %s: %s", r.Verdict, path, strings.Join(whatBroke(path, r, strict), "; "))
	default:
		adviseOnBundle(env, path)
	}
}

// whatBroke returns the findings of a BROKEN report, and then the next step.
func whatBroke(path string, r *ledger.Report, strict bool) []string {
	if r.FirstBreak == nil { // the notes begin with what the pins show
		return []string{strings.Join(r.Notes, "; "), "check that the pins are this ledger's, then compare it with an earlier copy"}
	}
	if r.Resembles() != "" {
		return []string{firstBreak(r), r.Resembles()}
	}
	name, flag := quote.ShellPath(path), ""
	if path == stdinPath {
		name = "LEDGER"
	}
	if strict {
		flag = " --strict"
	}
	parts := append(append([]string{firstBreak(r)}, r.Notes...), fmt.Sprintf(`"arcaeon show %s%s" marks each broken line`, name, flag))
	// A declaration does not excuse a pinned row, or satisfy --strict.
	if r.FirstBreak.IsMismatch() && !r.TruncationChecked && !strict {
		parts = append(parts, fmt.Sprintf(`if the change was meant, "arcaeon declare %s --why REASON" puts it on record`, name))
	}
	return parts
}

// firstBreak describes the breaks of a report that has some.
func firstBreak(r *ledger.Report) string {
	if r.Breaks > 1 {
		return fmt.Sprintf("%v, the first of %d breaks", r.FirstBreak, r.Breaks)
	}
	return r.FirstBreak.String()
}

// adviseOnBundle says what was left unchecked, if path is the records of a bundle.
func adviseOnBundle(env *verb.Env, path string) {
	if folder, ok := audit.BundleOf(path); ok {
		env.Notef(`%s is part of an audit bundle, whose hash and pin were not checked; run "arcaeon audit verify %s"`, path, quote.ShellPath(folder))
	}
}
