package cite

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// MaxReply is the size of the largest reply, live or saved, in bytes.
const MaxReply = 64 << 20

// An item is what the service says of one citation.
type item struct {
	Citation   string   `json:"citation"`
	Normalized []string `json:"normalized_citations"`
	Start      int      `json:"start_index"`
	End        int      `json:"end_index"`
	Status     *int     `json:"status"`
	Error      string   `json:"error_message"`
	Clusters   []struct {
		CaseName string `json:"case_name"`
		URL      string `json:"absolute_url"`
	} `json:"clusters"`
}

// fits reports whether text has the citation at its span, and not just part of a
// longer volume or page number.
func (it item) fits(text []rune) bool {
	if it.Start < 0 || it.Start >= it.End || it.End > len(text) || squeeze(it.Citation) == "" {
		return false
	}
	inNumber := func(at int) bool { return at > 0 && at < len(text) && isDigit(text[at-1]) && isDigit(text[at]) }
	return !inNumber(it.Start) && !inNumber(it.End) && squeeze(string(text[it.Start:it.End])) == squeeze(it.Citation)
}

// A source is where replies come from.
type source struct {
	url  *url.URL            // for making links absolute
	hide func(string) string // takes the token out of the service's words
}

// checks reads a reply about d.text[start:end], and orders it by position. Each
// item must name the very text at its span: a reply about any other text says
// nothing of this one.
func (s source) checks(d *Document, reply []byte, start, end int) ([]Check, error) {
	var items []item
	if err := json.Unmarshal(reply, &items); err != nil || items == nil {
		return nil, errors.New("it is not the service's JSON array of citations")
	}
	checks := make([]Check, 0, len(items))
	for i, it := range items {
		if !it.fits(d.text[start:end]) {
			return nil, fmt.Errorf("it does not fit the document, which does not have %.80q at characters %d to %d", s.hide(it.Citation), it.Start, it.End)
		}
		if it.Status == nil {
			return nil, fmt.Errorf("its item %d has no status", i+1)
		}
		checks = append(checks, s.check(it, start))
	}
	slices.SortStableFunc(checks, func(a, b Check) int { return a.Span[0] - b.Span[0] })
	return checks, nil
}

func (s source) check(it item, offset int) Check {
	c := newCheck(s.hide(it.Citation), offset+it.Start, offset+it.End, statusOf(*it.Status), s.hide(it.Error))
	c.APIStatus = it.Status
	for _, form := range it.Normalized {
		c.Normalized = append(c.Normalized, s.hide(form))
	}
	for _, cluster := range it.Clusters[:min(len(it.Clusters), 3)] {
		link := ""
		if u, err := s.url.Parse(cluster.URL); err == nil && cluster.URL != "" {
			link = s.hide(u.String())
		}
		c.Clusters = append(c.Clusters, Cluster{s.hide(cluster.CaseName), link})
	}
	return c
}

func statusOf(code int) string {
	switch code {
	case http.StatusOK:
		return Found
	case http.StatusMultipleChoices:
		return Ambiguous
	case http.StatusNotFound:
		return NotFound
	case http.StatusBadRequest:
		return InvalidReporter
	case http.StatusTooManyRequests:
		return RateLimited
	}
	return fmt.Sprint("unknown_status_", code)
}

// Replay checks a document against a saved reply, and contacts nobody. The reply
// must be about the whole of [Document.Text], or that less a leading space.
func Replay(d *Document, reply []byte) (*Report, error) {
	service, err := url.Parse(DefaultURL)
	if err != nil {
		return nil, err
	}
	saved := source{service, func(text string) string { return text }}
	checks, err := saved.checks(d, reply, 0, len(d.text))
	if err != nil {
		var again error
		if checks, again = saved.checks(d, reply, d.skipSpace(0), len(d.text)); again != nil {
			return nil, err
		}
	}
	r := &Report{Document: d, Checks: checks, Transport: Fixture, Service: DefaultURL}
	r.addShapes(len(d.text))
	return r, nil
}
