// Package dedup drops repeats and near copies from a list of texts.
//
// In input order, a text joins the earliest cluster whose first member it
// matches, or starts a cluster. One member of each survives. Two texts match if
//
//   - they have the same numbers, symbols and count of negations,
//   - their 64-bit fingerprints differ in at most [Options.MaxHamming] bits, and
//   - their overlap is at least [Options.MinOverlap].
//
// Case, spacing and punctuation are disregarded. Overlap is 1 for the same words
// in the same order. Otherwise it is the least of 0.9995 and two Jaccard indexes:
// that of adjacent word pairs, and that of four-character substrings.
//
// Indexes find the candidates, and the result is that of comparing all pairs.
package dedup

import (
	"fmt"
	"unicode/utf8"
)

// Keep says which member of a cluster survives.
type Keep string

// The choices. Longest counts code points, and takes the earliest on a tie.
const (
	First   Keep = "first"
	Last    Keep = "last"
	Longest Keep = "longest"
)

// Options say what counts as a copy. Start from [Defaults].
type Options struct {
	MaxHamming int     // 0 to 64
	MinOverlap float64 // 0 to 1
	Keep       Keep
}

// Defaults returns the options that the command uses.
func Defaults() Options { return Options{MaxHamming: 12, MinOverlap: 0.95, Keep: First} }

// Check returns an error if an option is out of range.
func (o Options) Check() error {
	switch {
	case o.MaxHamming < 0 || o.MaxHamming > 64:
		return fmt.Errorf("max-hamming is %d; give a whole number from 0 to 64", o.MaxHamming)
	case !(o.MinOverlap >= 0 && o.MinOverlap <= 1): // NaN too
		return fmt.Errorf("min-overlap is %v; give a number from 0 to 1", o.MinOverlap)
	case o.Keep != First && o.Keep != Last && o.Keep != Longest:
		return fmt.Errorf("keep is %q; give first, last or longest", o.Keep)
	}
	return nil
}

// A Result is the survivors, verbatim and in input order, and what was removed.
type Result struct {
	Kept   []string `json:"kept"`
	Report Report   `json:"report"`
}

// A Report accounts for every text. Its indices count input texts from 0.
type Report struct {
	Kept           int   `json:"kept"`
	Removed        int   `json:"removed"`
	CharsSaved     int   `json:"chars_saved"`      // code points
	EstTokensSaved int   `json:"est_tokens_saved"` // a quarter of those
	RemovedIndices []int `json:"removed_indices"`  // ascending
	// SurvivorIndices[i] is the text that was kept in place of RemovedIndices[i].
	SurvivorIndices []int `json:"survivor_indices"`
}

// Dedup removes the copies from texts, on all cores. It fails for options that
// are out of range, for a text that is not UTF-8, and past [MaxTexts].
func Dedup(texts []string, opts Options) (*Result, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if len(texts) > MaxTexts {
		return nil, errTooMany
	}
	for i, text := range texts {
		if !utf8.ValidString(text) {
			return nil, fmt.Errorf("text %d is not UTF-8; convert it first", i)
		}
	}
	return summarise(texts, cluster(texts, opts), opts.Keep), nil
}

// summarise picks the survivors, given the first member of each text's cluster.
func summarise(texts []string, first []int, keep Keep) *Result {
	survivor, longest := make([]int, len(texts)), make([]int, len(texts))
	for i, f := range first {
		length := 0
		if keep == Longest {
			length = utf8.RuneCountInString(texts[i])
		}
		if f == i || keep == Last || length > longest[f] {
			survivor[f], longest[f] = i, length
		}
	}
	kept, report := []string{}, Report{RemovedIndices: []int{}, SurvivorIndices: []int{}}
	for i, f := range first {
		if survivor[f] == i {
			kept = append(kept, texts[i])
			continue
		}
		report.RemovedIndices = append(report.RemovedIndices, i)
		report.SurvivorIndices = append(report.SurvivorIndices, survivor[f])
		report.CharsSaved += utf8.RuneCountInString(texts[i])
	}
	report.Kept, report.Removed, report.EstTokensSaved = len(kept), len(report.RemovedIndices), report.CharsSaved/4
	return &Result{kept, report}
}
