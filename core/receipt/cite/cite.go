// Package cite checks that the case citations in a document exist, by asking
// CourtListener's look-up service, and makes the body of a receipt that says so.
//
// [Read] a document, then [Client.LookUp] it or [Replay] a saved reply. A [Report]
// passes only if every citation in it was looked up and found.
package cite

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The statuses of a [Check]. An unknown answer N is "unknown_status_N", and counts
// as not checked.
const (
	Found           = "found"
	Ambiguous       = "ambiguous" // it exists, as more than one case
	NotFound        = "not_found"
	InvalidReporter = "invalid_reporter"
	NotRecognized   = "not_recognized_by_service" // it has a citation's shape, and the service passed over it
	RateLimited     = "not_checked_rate_limit"
)

// The transports of a [Report].
const (
	Fixture = "fixture"
	Live    = "courtlistener-live"
)

// A Check is the result for one citation.
type Check struct {
	Citation   string    `json:"citation"`
	Normalized []string  `json:"normalized"`
	Span       [2]int    `json:"span"` // code points in [Document.Text]
	Status     string    `json:"status"`
	APIStatus  *int      `json:"api_status"`
	Detail     string    `json:"detail"`
	Clusters   []Cluster `json:"clusters"`
	Flagged    bool      `json:"flagged"`
}

// A Cluster is a case that a citation leads to.
type Cluster struct {
	CaseName string `json:"case_name"`
	URL      string `json:"url"`
}

func newCheck(citation string, start, end int, status, detail string) Check {
	return Check{
		Citation: citation, Normalized: []string{}, Span: [2]int{start, end}, Status: status, Detail: detail, Clusters: []Cluster{},
		Flagged: status == NotFound || status == InvalidReporter || status == NotRecognized,
	}
}

// Verdict is Broken for a flagged citation, and Verified only for one that exists.
func (c Check) Verdict() verdict.Verdict {
	switch {
	case c.Flagged:
		return verdict.Broken
	case c.Status == Found || c.Status == Ambiguous:
		return verdict.Verified
	}
	return verdict.CouldNotLook
}

// A Report is what came of a document's citations.
type Report struct {
	Document  *Document
	Checks    []Check
	Transport string
	Service   string
	Requests  int // how many the service answered
}

// Counts sums up the checks.
func (r *Report) Counts() (counts verdict.Counts) {
	for _, c := range r.Checks {
		counts.Add(c.Verdict())
	}
	return counts
}

// Verdict is that of the worst check. A text that was searched to its end and has
// no citations is Verified.
func (r *Report) Verdict() verdict.Verdict {
	if len(r.Checks) == 0 && r.Transport != "" {
		return verdict.Verified
	}
	return r.Counts().Worst()
}

// addShapes adds the shapes that the service passed over. If it answered for the
// text only up to some point, the rest is added as not checked: each shape, and
// the text as a whole, since it may hold citations that have no shape.
func (r *Report) addShapes(answered int) {
	known := map[string]bool{}
	for _, c := range r.Checks {
		known[squeeze(c.Citation)] = true
		for _, form := range c.Normalized {
			known[squeeze(form)] = true
		}
	}
	const unsent = "the service's rate limit did not lift in time"
	text := r.Document.text
	for _, s := range r.Document.shapes {
		switch citation := string(text[s.start:s.end]); {
		case s.start >= answered:
			r.Checks = append(r.Checks, newCheck(citation, s.start, s.end, RateLimited, unsent))
		case !known[squeeze(citation)]:
			r.Checks = append(r.Checks, newCheck(citation, s.start, s.end, NotRecognized, "it has the shape of a citation, but the service did not take it for one"))
		}
	}
	if answered < len(text) {
		r.Checks = append(r.Checks, newCheck(fmt.Sprintf("(the text from character %d on)", answered), answered, len(text), RateLimited, unsent))
	}
}
