package desk

import (
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

type pinFile struct {
	*pin.File
	inReport bool // it came with a ledger, from whoever made the page
	sets     []*pinSet
}

// A pinSet is what "verify --witness FILE --ns NAMESPACE" compares.
type pinSet struct {
	id        int
	file      *pinFile
	namespace string
	pins      []pin.Pin
}

// A PinSet is a set of pins that the reader can choose.
type PinSet struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
}

func (s *pinSet) describe() PinSet {
	label := s.file.Name
	if s.namespace != "" {
		label += fmt.Sprintf(", under the name “%s”", s.namespace)
	}
	if len(s.pins) == 0 {
		return PinSet{s.id, quote.Visible(label) + " (no pin that can be used)"}
	}
	return PinSet{s.id, fmt.Sprintf("%s (%s)", quote.Visible(label), count(int64(len(s.pins)), "pin"))}
}

// addPins makes a set of each namespace. last is the ledger that was added before.
func (d *Desk) addPins(f File, last *book) {
	file := &pinFile{File: pin.Read(d.open(f.ID), f.Name), inReport: f.Role == "pins"}
	d.pins = append(d.pins, file)
	named := map[string]*pinSet{}
	set := func(namespace string) *pinSet {
		if named[namespace] == nil {
			named[namespace] = &pinSet{id: len(d.sets), file: file, namespace: namespace}
			d.sets, file.sets = append(d.sets, named[namespace]), append(file.sets, named[namespace])
		}
		return named[namespace]
	}
	if file.Gap != nil || len(file.Pins) == 0 {
		set(f.Namespace)
	} else {
		for _, p := range file.Pins {
			s := set(p.Namespace)
			s.pins = append(s.pins, p)
		}
	}
	if file.inReport && last != nil {
		if last.given = file.sets[0]; f.Namespace != "" || len(file.sets) > 1 {
			last.given = set(f.Namespace)
		}
	}
	for _, b := range d.ledgers {
		b.plain, b.chosen = nil, nil // neither took these pins into account
	}
}

// A pairing is the pins that one ledger is held against.
type pairing struct {
	sets []*pinSet
	// open names a pin file that may be for this ledger, and was not compared.
	open string
}

// pair never guesses, since another ledger's pin would accuse an honest one. A
// ledger gets the pins that its report named, those that share a chain with it
// or a namespace with such pins, and, if it is alone, a file's only namespace.
func (d *Desk) pair() []pairing {
	all, used := make([]pairing, len(d.ledgers)), map[*pinFile]bool{}
	anyWithout := false
	for i, b := range d.ledgers {
		if all[i].sets = b.chosen; b.chosen == nil {
			all[i].sets = d.evident(b)
			anyWithout = anyWithout || len(all[i].sets) == 0
		}
		for _, set := range all[i].sets {
			used[set.file] = true
		}
	}
	// Pins that were given and not compared leave a check incomplete: that of the
	// ledgers with no pins if there are such, and otherwise that of all.
	for i, b := range d.ledgers {
		for _, file := range d.pins {
			if b.chosen == nil && !file.inReport && (len(all[i].sets) == 0 || !anyWithout && !used[file]) {
				all[i].open = file.Name
			}
		}
	}
	return all
}

func (d *Desk) evident(b *book) (sets []*pinSet) {
	own := map[string]bool{}
	if b.given != nil {
		sets, own[b.given.namespace] = append(sets, b.given), true
	}
	var unsure []*pinSet
	for _, set := range d.sets {
		switch {
		case b.given != nil && set.file == b.given.file:
		case len(d.ledgers) == 1 && len(set.file.sets) == 1 || d.sharesChain(b, set):
			sets, own[set.namespace] = append(sets, set), true
		default:
			unsure = append(unsure, set)
		}
	}
	return append(sets, slices.DeleteFunc(unsure, func(set *pinSet) bool { return !own[set.namespace] })...)
}

func (d *Desk) sharesChain(b *book, set *pinSet) bool {
	return slices.ContainsFunc(set.pins, func(p pin.Pin) bool {
		chain, ok := d.plain(b).ChainAt(p.Rows)
		return ok && chain == p.Chain
	})
}

// plain returns the report on a ledger alone, with the chain of every pinned row.
func (d *Desk) plain(b *book) *ledger.Report {
	if b.plain == nil {
		opts := ledger.Options{Strict: b.Strict}
		for _, set := range d.sets {
			for _, p := range set.pins {
				opts.Keep = append(opts.Keep, p.Rows)
			}
		}
		b.plain = ledger.Verify(d.open(b.ID), b.Name, opts)
	}
	return b.plain
}

// decide returns the worst of a ledger's reports, and the pins that gave it.
func (d *Desk) decide(b *book, p pairing) (worst *pin.Report, by *pinSet) {
	for _, set := range p.sets {
		if b.held[set] == nil {
			b.held[set] = set.file.Verify(d.open(b.ID), b.Name, set.namespace, ledger.Options{Strict: b.Strict})
		}
		if r := b.held[set]; worst == nil || outweighs(r, worst) {
			worst, by = r, set
		}
	}
	if worst == nil {
		worst = &pin.Report{Report: d.plain(b)}
	}
	if p.open != "" && worst.Verdict == verdict.Verified {
		worst = &pin.Report{Report: new(*worst.Report), Since: worst.Since}
		worst.Conclude(verdict.CouldNotLook, &verdict.Gap{
			LookedFor: "a pin to hold the ledger against", Where: p.open, Reason: verdict.ReasonNameNotFound,
			Detail: "it is not clear which pins, if any, are for this ledger; choose them under “Pins”",
		})
	}
	return worst, by
}

// outweighs prefers the worse verdict, and then the pin that covers more.
func outweighs(a, b *pin.Report) bool {
	if a.Verdict != b.Verdict {
		return a.Verdict == verdict.Broken || b.Verdict == verdict.Verified
	}
	return covered(a).To > covered(b).To || a.TruncationChecked && !b.TruncationChecked
}
