package cite

import (
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Kind is the kind of a citation receipt.
const Kind = "citation-existence"

type subject struct {
	Document   string `json:"document"`
	Digest     string `json:"document_sha256"`
	Chars      int    `json:"document_chars"`
	Detected   int    `json:"citations_detected"`
	Flagged    int    `json:"citations_flagged"`
	NotChecked int    `json:"citations_not_checked"`
}

type summary struct {
	Total      int            `json:"total"`
	ByStatus   map[string]int `json:"by_status"`
	Flagged    []string       `json:"flagged"`
	NotChecked []string       `json:"not_checked"`
}

type extra struct {
	Summary   summary `json:"summary"`
	Transport string  `json:"transport"`
	Service   string  `json:"service"`
	Batched   bool    `json:"batched,omitempty"`
}

// Body returns what a receipt for the report states.
func (r *Report) Body() receipt.Body {
	sum := summary{len(r.Checks), map[string]int{}, []string{}, []string{}}
	checks := make([]any, len(r.Checks))
	for i, c := range r.Checks {
		checks[i] = c
		sum.ByStatus[c.Status]++
		if c.Flagged {
			sum.Flagged = append(sum.Flagged, c.Citation)
		} else if c.Verdict() == verdict.CouldNotLook {
			sum.NotChecked = append(sum.NotChecked, c.Citation)
		}
	}
	d := r.Document
	return receipt.Body{
		Kind:    Kind,
		Subject: subject{d.Name, d.Digest, d.Chars, sum.Total, len(sum.Flagged), len(sum.NotChecked)},
		Checks:  checks,
		Scope:   r.scope(),
		Extra:   extra{sum, r.Transport, r.Service, r.Requests > 1},
	}
}

func (r *Report) scope() receipt.Scope {
	s := receipt.Scope{
		Proves: []string{"The document with this digest was searched for case citations, and the look-up service gave the listed status for each that it checked."},
		DoesNotProve: []string{
			"That a case has the name that the document gives it, says what it is cited for, or is still good law.",
			"That every citation was detected. Statutes, journals, id. and supra are not looked up.",
			"That a flagged citation is invented: the service does not hold every case.",
		},
		Method: "The text was sent to the citation look-up service, and scanned for citation shapes that the service passed over.",
	}
	if r.Transport == Fixture {
		s.Proves = []string{"The document with this digest was compared with a saved reply, which gives the listed status for each citation that it checked."}
		s.DoesNotProve = append(s.DoesNotProve, "That the saved reply came from the service, which was not contacted.")
		s.Method = "A saved reply was matched to the text, which was scanned for citation shapes that the reply passed over."
	}
	return s
}
