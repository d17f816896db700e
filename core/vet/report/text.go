package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const (
	width     = 100
	longLine  = 400 // bytes; the start of a longer one, as in a bundle, is other code
	mostNames = 30  // handlers or unread places; the JSON has them all
)

// A Style fits text to where it is shown. The zero Style is plain ASCII.
type Style struct {
	// Escape spells out whatever could drive a terminal.
	Escape func(string) string
	// Paint colours the word for a severity.
	Paint func(s finding.Severity, text string) string
}

func (s Style) escape(text string) string {
	if s.Escape != nil {
		return s.Escape(text)
	}
	quoted := strconv.QuoteToASCII(text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}

type page struct {
	*bufio.Writer // it keeps the first error
	Style
	g *vet.TargetGrade
}

// Text writes a grade for a person: the findings, worst first, each with its way
// from the handler; what was left out; the blind spots; and the counts.
func Text(w io.Writer, g *vet.TargetGrade, style Style) error {
	p := page{bufio.NewWriter(w), style, g}
	var counts []string
	for _, severity := range []finding.Severity{finding.High, finding.Medium, finding.Low, finding.Info} {
		n := 0
		for _, f := range g.Findings {
			if f.Severity == severity && f.Check != finding.Parse { // those are listed as unread
				p.finding(f)
				n++
			}
		}
		if n > 0 || severity != finding.Info {
			counts = append(counts, fmt.Sprintf("%d %s", n, severity))
		}
	}
	list(p, "Suppressed by comments in the source (--no-suppress disregards them)", g.Suppressed, len(g.Suppressed), func(s vet.Suppressed) string {
		return fmt.Sprintf("%s %s at %s: %s", s.Severity, s.Check, locate(g, s.File, s.Line), s.Reason)
	})
	list(p, "Comments without effect", g.Unheeded, len(g.Unheeded), func(u vet.Unheeded) string {
		return locate(g, u.File, u.Line) + ": " + u.Reason
	})
	list(p, "Unread", g.Unread, mostNames, func(u vet.Unread) string { return locate(g, u.File, u.Line) + ": " + unreadReason(u) })
	list(p, "Handlers", g.Handlers, mostNames, func(h vet.Handler) string { return h.Name + " at " + locate(g, h.File, h.Line) })
	if g.Verdict != vet.NothingGradeable {
		list(p, "Blind spots", g.BlindSpots, len(g.BlindSpots), func(text string) string { return text })
	}

	read := 0
	for _, word := range g.PerFile {
		if word != vet.Unparseable {
			read++
		}
	}
	p.wrap("", fmt.Sprintf("%s checked, %d not, %d pruned; %s.", count(read, "file"), len(g.PerFile)-read, g.FilesPruned, count(g.HandlerCount, "handler")))
	p.wrap("", fmt.Sprintf("Findings: %s; %d suppressed.", strings.Join(counts, ", "), g.SuppressedCount))
	if g.Gap == nil || g.Verdict != vet.Incomplete && g.Verdict != vet.NothingGradeable {
		p.wrap("", "Verdict: "+g.Verdict+".")
	}
	if g.Gap != nil {
		p.wrap("", GapWord(g.Outcome())+": "+g.Detail)
	}
	return p.Flush()
}

// GapWord returns the word that leads the reason why a scan is incomplete.
func GapWord(outcome verdict.Verdict) string {
	if outcome != verdict.NoGradeableFiles {
		outcome = verdict.CouldNotLook
	}
	return outcome.String()
}

func (p page) finding(f finding.Finding) {
	word := strings.ToUpper(string(f.Severity))
	if p.Paint != nil {
		word = p.Paint(f.Severity, word)
	}
	fmt.Fprintf(p, "%s %s at %s\n", word, f.Check, p.escape(locate(p.g, f.File, f.Line)))
	p.wrap("  ", f.Detail)
	steps := steps(f)
	for i, step := range steps {
		if len(f.Via) > 0 {
			p.wrap(fmt.Sprintf("  %d. ", i+1), strings.TrimSpace(locate(p.g, step.File, step.Line)+" "+step.Note))
		}
		if i+1 < len(steps) && steps[i+1].File == step.File && steps[i+1].Line == step.Line {
			continue // the line is shown once, after all that happens on it
		}
		if line := p.g.Line(step.File, step.Line); len(line) > longLine {
			fmt.Fprintln(p, "     | [this line is too long to show]")
		} else if line != "" {
			fmt.Fprintf(p, "     | %s\n", cut(p.escape(strings.ReplaceAll(cut(line, width), "\t", " ")), width-7))
		}
	}
	if f.Fix != "" {
		p.wrap("  Fix: ", f.Fix)
	}
	fmt.Fprintln(p)
}

// steps returns the way to a finding, which ends at the finding itself.
func steps(f finding.Finding) []finding.Step {
	way := slices.Clone(f.Via)
	if len(way) > 0 && way[0].Handler != "" {
		way[0].Note = cmp.Or(way[0].Note, "in the handler "+way[0].Handler)
	}
	if n := len(way); n == 0 || way[n-1].File != f.File || way[n-1].Line != f.Line {
		way = append(way, finding.Step{File: f.File, Line: f.Line})
	}
	return way
}

func list[T any](p page, heading string, items []T, most int, describe func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(p, "%s:\n", heading)
	for _, item := range items[:min(most, len(items))] {
		p.wrap("  - ", describe(item))
	}
	if len(items) > most {
		fmt.Fprintf(p, "  and %d more, which --format json lists\n", len(items)-most)
	}
	fmt.Fprintln(p)
}

// wrap writes escaped text after lead, and indents further lines as far.
func (p page) wrap(lead, text string) {
	line, used := lead, len(lead)
	for i, word := range strings.Fields(p.escape(cut(text, 20*width))) {
		size := utf8.RuneCountInString(word)
		switch {
		case i == 0:
		case used+1+size > width:
			fmt.Fprintln(p, line)
			used = max(2, len(lead)) // so that no text of the source can start a line
			line = strings.Repeat(" ", used)
		default:
			line, used = line+" ", used+1
		}
		line, used = line+word, used+size
	}
	fmt.Fprintln(p, line)
}

// cut shortens text to a number of characters, and marks the cut.
func cut(text string, most int) string {
	n, fits := 0, 0
	for i := range text {
		if n++; n > most {
			return text[:fits] + "..."
		} else if n <= most-2 {
			fits = i
		}
	}
	return text
}

// Lines writes a file's findings one to a line, and then the counts.
func Lines(w io.Writer, g *vet.FileGrade, style Style) error {
	out := bufio.NewWriter(w)
	for _, f := range g.Findings {
		fmt.Fprintf(out, "[%s] %s @ %s:%d — %s\n", f.Severity, f.Check, style.escape(f.File), f.Line, style.escape(f.Detail))
	}
	fmt.Fprintf(out, "%d finding(s)\n", len(g.Findings))
	e := g.Excepts
	fmt.Fprintf(out, "except-returns-success coverage: %s, %d in reach of %s, %d exempt, %d reported\n",
		count(e.Clauses, "clause"), e.Reached, count(g.HandlerCount, "handler"), e.Exempt, e.Reported)
	for _, s := range g.Suppressed {
		fmt.Fprintf(out, "suppressed: %s %s @ %s:%d — %s\n", s.Severity, s.Check, style.escape(s.File), s.Line, style.escape(s.Reason))
	}
	return out.Flush()
}
