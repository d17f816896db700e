package pin

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// VerifyFile is [ledger.VerifyFile], and also holds the ledger against every
// pin of a namespace. An empty namespace stands for the file's only one.
//
// A pin that disagrees makes the verdict BROKEN. If no pin could be compared,
// it is never VERIFIED.
func (f *File) VerifyFile(path, namespace string, opts ledger.Options) *Report {
	return f.verify(namespace, opts, func(opts ledger.Options) *ledger.Report { return ledger.VerifyFile(path, opts) })
}

// Verify is [File.VerifyFile] for a stream.
func (f *File) Verify(r io.Reader, name, namespace string, opts ledger.Options) *Report {
	return f.verify(namespace, opts, func(opts ledger.Options) *ledger.Report { return ledger.Verify(r, name, opts) })
}

func (f *File) verify(namespace string, opts ledger.Options, run func(ledger.Options) *ledger.Report) *Report {
	pins, gap := f.choose(namespace)
	r := &Report{Report: run(keeping(opts, pins))}
	if r.Err != nil {
		return r
	}
	r.Since = &Since{Namespace: namespace}
	var findings []string
	if gap == nil {
		findings = r.hold(pins)
	}
	switch {
	case len(findings) > 0:
		r.Notes = append(findings, r.Notes...)
		r.Conclude(verdict.Broken, nil)
	case !r.TruncationChecked:
		if gap == nil {
			gap = f.gap(verdict.ReasonEmpty, "no pin covers a chained row that was read; pin the ledger again")
		}
		r.Since.Reason, r.Since.Detail = gap.Reason, gap.Detail
		if r.Verdict == verdict.Verified {
			r.Conclude(verdict.CouldNotLook, gap)
		}
	}
	return r
}

func (f *File) gap(reason verdict.Reason, format string, args ...any) *verdict.Gap {
	return &verdict.Gap{LookedFor: lookedFor, Where: f.Name, Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// choose returns the pins to compare, or why there are none.
func (f *File) choose(namespace string) ([]Pin, *verdict.Gap) {
	switch {
	case f.Gap != nil:
		return nil, f.Gap
	case f.malformed != 0:
		return nil, f.gap(verdict.ReasonUnreadable,
			"line %d is not a pin, which has a namespace, a whole number of rows and a chain of 32 hex digits", f.malformed)
	case len(f.Pins) == 0:
		return nil, f.gap(verdict.ReasonEmpty, "it holds no pins")
	case namespace == "":
		if pins := f.in(f.Pins[0].Namespace); len(pins) == len(f.Pins) {
			return pins, nil
		}
		return nil, f.gap(verdict.ReasonNameNotFound, "it has several namespaces (%s); choose one with --ns", f.Namespaces())
	}
	if pins := f.in(namespace); len(pins) > 0 {
		return pins, nil
	}
	return nil, f.gap(verdict.ReasonNameNotFound, "it has no pin for %q, only for %s", namespace, f.Namespaces())
}

// Namespaces lists the file's first few namespaces, quoted, for a message.
func (f *File) Namespaces() string {
	var names []string
	for _, p := range f.Pins {
		if name := strconv.Quote(p.Namespace); !slices.Contains(names, name) {
			if len(names) == 10 {
				return strings.Join(names, ", ") + " and more"
			}
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// hold fills in r.Since, and returns in prose what the pins show to be wrong.
func (r *Report) hold(pins []Pin) (findings []string) {
	s, latest := r.Since, len(pins)-1
	s.Namespace, s.PinsCompared = pins[latest].Namespace, len(pins)
	if r.Scope != ledger.ScopeSizeLimit {
		s.RowsSincePin = new(r.Rows - pins[latest].Rows)
	}
	late := lateDeclarations(r.Declared)
	for i, p := range pins {
		c := compare(r.Report, p, late)
		r.TruncationChecked = r.TruncationChecked || c.Truncated || c.AtPin != nil && c.Matches != nil
		s.Truncated, s.Rewritten = s.Truncated || c.Truncated, s.Rewritten || c.Rewritten
		disagrees := c.Truncated || c.Rewritten
		switch {
		case i == latest:
			s.Comparison = c
		case disagrees && s.EarlierPin == nil:
			s.EarlierPin = c
		default:
			continue
		}
		if disagrees {
			findings = append(findings, c.finding(r.Rows))
		}
	}
	if s.Equivocation = equivocation(pins); s.Equivocation != nil {
		findings = append(findings, fmt.Sprintf("two different histories of %d rows were pinned", s.Equivocation.Rows))
	}
	return slices.Compact(findings)
}

func compare(r *ledger.Report, p Pin, late []ledger.Declaration) *Comparison {
	c := &Comparison{PinnedRows: p.Rows, PinnedChain: p.Chain}
	if p.Rows > r.Rows {
		c.Truncated = r.Scope != ledger.ScopeSizeLimit // else the rest was not read
		return c
	}
	c.AtPin = new(AtPin)
	chain, chained := r.ChainAt(p.Rows)
	if chained {
		c.Chain = &chain
	}
	if p.Rows > 0 && (chained || p.Chain != ledger.Genesis) {
		c.Matches = new(chained && chain == p.Chain)
		c.Rewritten = !*c.Matches
	}
	pinned := sort.Search(len(late), func(i int) bool { return late[i].Row > p.Rows })
	if pinned > 0 && late[pinned-1].AtRow > p.Rows {
		c.Rewritten, c.DeclaredLine = true, late[pinned-1].Line
	}
	return c
}

// lateDeclarations keeps each declaration that was made later than all those
// for earlier breaks. Of the breaks up to any row, the last one kept is then
// the one that was declared last.
func lateDeclarations(all []ledger.Declaration) (late []ledger.Declaration) {
	for _, d := range all {
		if len(late) == 0 || d.AtRow > late[len(late)-1].AtRow {
			late = append(late, d)
		}
	}
	return late
}

func (c *Comparison) finding(rows int64) string {
	switch {
	case c.Truncated:
		return fmt.Sprintf("truncated: %d rows were pinned, but the ledger has %d", c.PinnedRows, rows)
	case c.DeclaredLine != 0:
		return fmt.Sprintf("rewritten: line %d was pinned before its break was declared", c.DeclaredLine)
	}
	return fmt.Sprintf("rewritten: row %d does not have the chain that was pinned", c.PinnedRows)
}

// equivocation returns the first row count that was pinned with two chains.
func equivocation(pins []Pin) *Equivocation {
	first := make(map[int64]string, len(pins))
	for _, p := range pins {
		chain, seen := first[p.Rows]
		if !seen {
			first[p.Rows] = p.Chain
		} else if chain != p.Chain {
			e, listed := &Equivocation{Rows: p.Rows}, map[string]bool{}
			for _, other := range pins {
				if other.Rows == p.Rows && !listed[other.Chain] {
					e.Chains, listed[other.Chain] = append(e.Chains, other.Chain), true
				}
			}
			return e
		}
	}
	return nil
}
