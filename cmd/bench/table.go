package main

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A unit spells a figure.
type unit func(figure float64) string

func seconds(s float64) string {
	switch {
	case s >= 1:
		return fmt.Sprintf("%.2f s", s)
	case s >= 0.1:
		return fmt.Sprintf("%.0f ms", s*1e3)
	}
	return fmt.Sprintf("%.2f ms", s*1e3)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.1f MB", bytes/1e6) }

func megabytesPerSecond(rate float64) string { return fmt.Sprintf("%.0f MB/s", rate/1e6) }

func rowsPerSecond(rate float64) string  { return grouped(rate) + " rows/s" }
func callsPerSecond(rate float64) string { return grouped(rate) + " calls/s" }

func grouped(rate float64) string {
	digits := fmt.Sprintf("%.0f", rate)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// A goal is a bound on a result. The zero goal is none.
type goal struct {
	text string
	met  func(result) bool
}

func atMost(ratio float64) goal {
	return goal{fmt.Sprintf("≤ %g×", ratio), func(r result) bool { return r.ours <= ratio*r.theirs }}
}

func atLeast(ratio float64) goal {
	return goal{fmt.Sprintf("≥ %g×", ratio), func(r result) bool { return r.ours >= ratio*r.theirs }}
}

func withinSeconds(extra float64) goal {
	return goal{fmt.Sprintf("≤ +%g ms", extra*1e3), func(r result) bool { return r.ours <= r.theirs+extra }}
}

func underSeconds(limit float64) goal {
	return goal{fmt.Sprintf("≤ %g s", limit), func(r result) bool { return r.ours <= limit }}
}

func overMegabytesPerSecond(limit float64) goal {
	return goal{fmt.Sprintf("≥ %g MB/s", limit), func(r result) bool { return r.ours >= limit*1e6 }}
}

func underMegabytes(limit float64) goal {
	return goal{fmt.Sprintf("< %g MB", limit), func(r result) bool { return r.ours < limit*1e6 }}
}

func (r result) cells() []string {
	var theirs, ratio, met string
	if r.baseline != "" {
		theirs, ratio = r.unit(r.theirs), fmt.Sprintf("%.2f×", r.ours/r.theirs)
		if r.ours < r.theirs/10 {
			ratio = fmt.Sprintf("%.3f×", r.ours/r.theirs)
		}
	}
	if r.goal.met != nil {
		if met = "NO"; r.goal.met(r) {
			met = "yes"
		}
	}
	return []string{r.work, r.unit(r.ours), r.baseline, theirs, ratio, r.goal.text, met}
}

// table lays results out as Markdown that is also aligned as plain text.
func table(results []result) string {
	rows := [][]string{{"Work", "Ours", "Baseline", "Its figure", "Ratio", "Goal", "Met"}}
	numeric := []bool{false, true, false, true, true, false, false}
	for _, r := range results {
		rows = append(rows, r.cells())
	}
	widths := make([]int, len(numeric))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}

	var out strings.Builder
	var rule string
	for i, width := range widths {
		if rule += "|-" + strings.Repeat("-", width); numeric[i] {
			rule += ":"
		} else {
			rule, widths[i] = rule+"-", -width // fmt pads a negative width on the right
		}
	}
	for n, row := range rows {
		for i, cell := range row {
			fmt.Fprintf(&out, "| %*s ", widths[i], cell)
		}
		if out.WriteString("|\n"); n == 0 {
			out.WriteString(rule + "|\n")
		}
	}
	return out.String()
}
