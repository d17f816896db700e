package vet

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const marker = "vet-ignore"

// A spot is where a check's findings can be suppressed.
type spot struct {
	file  string
	line  int
	check finding.Check
}

// A directive is one "vet-ignore CHECK: reason".
type directive struct {
	spot
	at     int // the comment's own line
	reason string
}

// suppress sets aside one finding for each sound directive. Findings are sorted,
// so of several at one spot that is the worst.
func (g *TargetGrade) suppress(sources []*source) {
	var directives []directive
	for _, s := range sources {
		if s.parsed() && bytes.Contains(s.text, []byte(marker)) {
			directives = append(directives, s.directives()...)
		}
	}
	if len(directives) == 0 {
		return
	}
	open := map[spot][]int{}
	for i, f := range g.Findings {
		at := spot{f.File, f.Line, f.Check}
		open[at] = append(open[at], i)
	}
	reasons := make([]string, len(g.Findings))
	for _, d := range directives {
		var fault string
		switch {
		case !slices.Contains(Checks(), d.check):
			fault = `it names no check; write "vet-ignore CHECK: reason"`
		case !strings.ContainsFunc(d.reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
			fault = fmt.Sprintf(`it gives no reason; write "vet-ignore %s: reason"`, d.check)
		case len(open[d.spot]) == 0:
			fault = fmt.Sprintf("line %d has no %s finding for it", d.line, d.check)
		default:
			reasons[open[d.spot][0]], open[d.spot] = d.reason, open[d.spot][1:]
			continue
		}
		g.Unheeded = append(g.Unheeded, Unheeded{d.file, d.at, "this vet-ignore suppresses nothing: " + fault})
	}
	kept := g.Findings[:0]
	for i, f := range g.Findings {
		if reasons[i] == "" {
			kept = append(kept, f)
		} else {
			g.Suppressed = append(g.Suppressed, Suppressed{f, reasons[i]})
		}
	}
	g.Findings, g.SuppressedCount = kept, len(g.Suppressed)
}

// directives returns those of a file's comments. One that has its line to itself
// is for the next line, or for the line after a run of such directives.
func (s *source) directives() (all []directive) {
	alone := map[int]bool{}
	for _, comment := range s.file.Comments {
		for i, text := range strings.Split(comment.Text, "\n") {
			d, ok := parseDirective(text)
			if !ok {
				continue
			}
			d.file, d.at = s.path, int(comment.Line)+i
			if _, known := alone[d.at]; !known {
				alone[d.at] = isOnlyComment(s.line(d.at), text)
			}
			all = append(all, d)
		}
	}
	for i, d := range slices.Backward(all) {
		switch {
		case !alone[d.at]:
			all[i].line = d.at
		case i+1 < len(all) && all[i+1].at == d.at+1:
			all[i].line = all[i+1].line
		default:
			all[i].line = d.at + 1
		}
	}
	return all
}

// parseDirective reads a comment's line. The directive starts it, or follows
// another tool's, as in "# noqa # vet-ignore ...". Prose about one is none.
func parseDirective(text string) (d directive, ok bool) {
	before, rest, found := strings.Cut(text, marker)
	before = strings.TrimRight(before, " \t*")
	if !found || before != "" && !strings.HasSuffix(before, "#") && !strings.HasSuffix(before, "/") {
		return d, false
	}
	name, reason, _ := strings.Cut(rest, ":")
	if words := strings.Fields(name); len(words) > 1 { // no colon after the check
		name, reason = words[0], ""
	}
	d.check, d.reason = finding.Check(strings.ToLower(strings.TrimSpace(name))), strings.TrimSpace(reason)
	return d, true
}

// isOnlyComment reports whether a line holds nothing but a comment's text and markers.
func isOnlyComment(line, text string) bool {
	const markers = "#/*{} \t\r"
	return strings.Trim(line, markers) == strings.Trim(text, markers)
}
