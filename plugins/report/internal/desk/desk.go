// Package desk is all that the page thinks: it takes files, holds each ledger
// against its pins, says what that shows, and answers the table. web/src/protocol.ts
// has the other end of its requests. All text that it returns is [quote.Visible].
package desk

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/report/internal/sheet"
)

// sniffSize is how much of a dropped file is read to tell pins from a ledger.
const sniffSize = 64 << 10

// A Desk holds the files of one page.
type Desk struct {
	open    func(id int) io.Reader
	ledgers []*book
	pins    []*pinFile
	sets    []*pinSet
	sheet   *sheet.Sheet
}

// New returns an empty Desk. open reads a file from its start.
func New(open func(id int) io.Reader) *Desk { return &Desk{open: open, sheet: new(sheet.Sheet)} }

// A File is one to add.
type File struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Role is "ledger" or "pins" for a file from a report, whose pins follow its
	// ledger. It is empty for any other.
	Role      string `json:"role"`
	Strict    bool   `json:"strict"`
	Namespace string `json:"namespace"`
}

// A book is a ledger, and what is known of it.
type book struct {
	File
	given  *pinSet   // what its report named
	chosen []*pinSet // by the reader; nil until they choose
	plain  *ledger.Report
	held   map[*pinSet]*pin.Report
	// lenient is the report without Strict, which tells a break from what could
	// not be checked. The wording and the table go by it.
	lenient *ledger.Report

	// What the last survey went by.
	decided *pin.Report
	by      *pinSet // or nil
	cover   cover
}

func (b *book) onlyStrictBreaks() bool { return b.decided.Breaks > 0 && b.lenient.Breaks == 0 }

// A Survey is the standing of every ledger.
type Survey struct {
	Verdict  verdict.Verdict `json:"verdict"`
	Counts   verdict.Counts  `json:"counts"`
	Findings []Finding       `json:"findings"`
	PinSets  []PinSet        `json:"pinSets"`
}

// Add takes more files, and verifies what that affects.
func (d *Desk) Add(files []File) Survey {
	var last *book
	for _, f := range files {
		if f.Role == "pins" || f.Role == "" && ledger.Verify(io.LimitReader(d.open(f.ID), sniffSize), f.Name, ledger.Options{}).IsPinFile() {
			d.addPins(f, last)
		} else {
			last = &book{File: f, held: map[*pinSet]*pin.Report{}}
			d.ledgers = append(d.ledgers, last)
		}
	}
	return d.survey()
}

// Choose holds a ledger against just those sets of pins.
func (d *Desk) Choose(id int, sets []int) (Survey, error) {
	b, err := d.ledger(id)
	if err != nil {
		return Survey{}, err
	}
	b.chosen = []*pinSet{}
	for _, set := range sets {
		if set < 0 || set >= len(d.sets) {
			return Survey{}, errors.New("there are no such pins")
		}
		b.chosen = append(b.chosen, d.sets[set])
	}
	return d.survey(), nil
}

func (d *Desk) survey() Survey {
	s := Survey{Findings: []Finding{}, PinSets: []PinSet{}}
	for i, pairing := range d.pair() {
		b := d.ledgers[i]
		b.decided, b.by = d.decide(b, pairing)
		b.cover = covered(b.decided, b.by)
		if !b.Strict || b.decided.Breaks == 0 {
			b.lenient = b.decided.Report
		} else if b.lenient == nil {
			b.lenient = ledger.Verify(d.open(b.ID), b.Name, ledger.Options{})
		}
		s.Counts.Add(b.decided.Verdict)
		s.Findings = append(s.Findings, explain(b, pairing))
	}
	for _, set := range d.sets {
		s.PinSets = append(s.PinSets, set.describe())
	}
	s.Verdict = s.Counts.Worst()
	return s
}

// A Listing is what reading a ledger for the table adds to its [Finding].
type Listing struct {
	SHA256 string `json:"sha256"` // of the file
}

// List makes a ledger the one in the table.
func (d *Desk) List(id int) (Listing, error) {
	d.sheet = new(sheet.Sheet) // first, to free its memory
	b, err := d.ledger(id)
	if err != nil {
		return Listing{}, err
	}
	before, digest := b.lenient, sha256.New()
	builder, text := sheet.NewBuilder(before, b.cover.spans), io.TeeReader(d.open(id), digest)
	again := ledger.Verify(text, b.Name, ledger.Options{Each: builder.Add})
	if again.Err != nil {
		return Listing{}, again.Err
	}
	if again.Head() != before.Head() || again.Rows != before.Rows || again.Breaks != before.Breaks {
		return Listing{}, errors.New("the file changed after it was checked; add it again")
	}
	if _, err := io.Copy(io.Discard, text); err != nil { // what follows a line too long to check
		return Listing{}, err
	}
	d.sheet = builder.Sheet()
	return Listing{hex.EncodeToString(digest.Sum(nil))}, nil
}

func (d *Desk) ledger(id int) (*book, error) {
	for _, b := range d.ledgers {
		if b.ID == id {
			return b, nil
		}
	}
	return nil, errors.New("there is no such ledger")
}

// Answer serves one request. The reply is {"result": …} or {"error": "…"}.
func (d *Desk) Answer(request []byte) []byte {
	result, err := d.serve(request)
	reply := map[string]any{"result": result}
	if err != nil {
		reply = map[string]any{"error": quote.Visible(err.Error())}
	}
	text, _ := json.Marshal(reply) // of our own types, which cannot fail
	return text
}

func (d *Desk) serve(request []byte) (any, error) {
	var r struct {
		Ask             string
		Files           []File
		Ledger          int
		Sets            []int
		Filter          sheet.Filter
		Position, Count int
		Line            int64
	}
	if err := json.Unmarshal(request, &r); err != nil {
		return nil, err
	}
	switch r.Ask {
	case "add":
		return d.Add(r.Files), nil
	case "choose":
		return d.Choose(r.Ledger, r.Sets)
	case "list":
		return d.List(r.Ledger)
	case "select":
		return d.sheet.Select(r.Filter), nil
	case "page":
		return d.sheet.Page(r.Position, r.Count), nil
	case "open":
		return d.sheet.Open(r.Position), nil
	case "position":
		return d.sheet.Position(r.Line), nil
	}
	return nil, fmt.Errorf("%q is no request", r.Ask)
}
