package vet

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// conclude fills in the verdicts, given how many files were parsed.
func (g *TargetGrade) conclude(t *target, parsed int) {
	worst, worstIn, doubtIn := 0, map[string]int{}, map[string]bool{}
	for _, f := range g.Findings {
		worst, worstIn[f.File] = max(worst, rank(f.Severity)), max(worstIn[f.File], rank(f.Severity))
		doubtIn[f.File] = doubtIn[f.File] || f.UnreadModule != ""
	}
	// Without handlers or a whole analysis, no file can be said to have no flows.
	blind := g.HandlerCount == 0 || len(g.Unfinished) > 0
	g.PerFile = make(map[string]string, len(t.sources))
	for _, s := range t.sources {
		g.PerFile[s.path] = Unparseable
		if s.parsed() {
			g.PerFile[s.path] = word(worstIn[s.path], blind || len(s.unread) > 0 || doubtIn[s.path])
		}
	}
	g.ChecksRun = []finding.Check{}
	if parsed > 0 && parsed == len(t.sources) {
		g.ChecksRun = Checks()
	}
	g.Gap = g.findGap(t, parsed)
	g.Verdict = word(worst, g.Gap != nil)
	switch {
	case g.Verdict == HighFindings:
		g.outcome = verdict.Broken
	case parsed == 0:
		g.Verdict, g.outcome = NothingGradeable, verdict.NoGradeableFiles
	case g.Gap == nil:
		g.outcome = verdict.Verified
	}
}

// word returns the verdict for the rank of the worst finding.
func word(worst int, incomplete bool) string {
	if incomplete && worst < rank(finding.Medium) {
		return Incomplete
	}
	return []string{NoFindings, InfoFindings, LowFindings, MediumFindings, HighFindings}[worst]
}

// findGap says all that keeps the scan from being complete, or returns nil.
func (g *TargetGrade) findGap(t *target, parsed int) *verdict.Gap {
	if len(t.sources) == 0 {
		if len(t.pruned) == 0 {
			return t.gap("source files", verdict.ReasonEmpty, "it holds no Python, TypeScript or JavaScript file; check the path")
		}
		return t.gap("source files", verdict.ReasonEmpty, "all of its source is pruned ("+count(len(t.pruned), "file")+")"+t.prunedHint(true))
	}
	var causes []string
	lookedFor, reason := "source files", verdict.ReasonBounded
	if len(g.Unread) > 0 {
		causes = append(causes, g.describeUnread())
	}
	causes = append(causes, g.Unfinished...)
	if doubts := g.describeDoubts(t); doubts != "" {
		causes = append(causes, doubts)
	}
	switch {
	case parsed == 0:
		reason = verdict.ReasonUnreadable
	case g.HandlerCount == 0:
		if len(causes) == 0 {
			lookedFor, reason = "MCP handlers", verdict.ReasonNameNotFound
		}
		hint := t.prunedHint(false)
		if t.root == nil {
			hint = "; if the server has more files, scan its folder"
		}
		causes = append(causes, "no MCP handler was recognised, so no argument was followed"+hint)
	case len(causes) == 0:
		return nil
	}
	return t.gap(lookedFor, reason, strings.Join(causes, "; "))
}

// describeUnread counts the unread files, and gives the reason that is easiest to act on.
func (g *TargetGrade) describeUnread() string {
	files := 0
	for i, u := range g.Unread {
		if i == 0 || u.File != g.Unread[i-1].File {
			files++
		}
	}
	u := g.Unread[max(0, slices.IndexFunc(g.Unread, func(u Unread) bool { return u.Cause == CauseFrontEnd }))]
	place := u.File
	if u.Line > 0 {
		place = fmt.Sprintf("%s:%d", u.File, u.Line)
	}
	if files == 1 {
		return fmt.Sprintf("%s is unread: %s", place, u.Reason)
	}
	return fmt.Sprintf("%d files are wholly or partly unread, such as %s: %s", files, place, u.Reason)
}

// prunedHint says how to scan the pruned code that is likeliest to be the server.
// Unless there is no other code, only a build's output is worth a hint.
func (t *target) prunedHint(only bool) string {
	best, bestScore := "", 0
	for _, file := range t.pruned {
		parts := strings.Split(file, "/")
		at, score := slices.IndexFunc(parts, isPrunedName), 2
		switch {
		case at < 0: // by its own name
			at = len(parts) - 1
		case isForeignName(parts[at]):
			score = 1
		case parts[at] == "dist" || parts[at] == "build":
			score = 3
		}
		if score > bestScore && (only || score == 3) {
			best, bestScore = path.Join(parts[:at+1]...), score
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; to scan pruned code, make it the target: %s", path.Join(t.label, best))
}
