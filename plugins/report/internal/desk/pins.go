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
// ledger gets the pins that are evidently its own, and those of the same
// namespace in other files, unless they may be another ledger's.
func (d *Desk) pair() []pairing {
	all, claimed := make([]pairing, len(d.ledgers)), map[*pinSet]bool{}
	anyWithout := false
	for i, b := range d.ledgers {
		if all[i].sets = b.chosen; b.chosen == nil {
			all[i].sets = d.evident(b)
			anyWithout = anyWithout || len(all[i].sets) == 0
		}
		for _, set := range all[i].sets {
			claimed[set] = true
		}
	}
	used := map[*pinFile]bool{}
	for i, b := range d.ledgers {
		if b.chosen == nil {
			for _, set := range d.namesakes(all[i].sets) {
				if claimed[set] || anyWithout {
					all[i].open = set.file.Name
				} else {
					all[i].sets = append(all[i].sets, set)
				}
			}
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

// evident returns the pins that a ledger's report named, those that share a chain
// with it and, if it is alone, a file's only namespace.
func (d *Desk) evident(b *book) (sets []*pinSet) {
	if b.given != nil {
		sets = append(sets, b.given)
	}
	for _, set := range d.sets {
		if (b.given == nil || set.file != b.given.file) && (len(d.ledgers) == 1 && len(set.file.sets) == 1 || d.sharesChain(b, set)) {
			sets = append(sets, set)
		}
	}
	return sets
}

// namesakes returns the other sets that have the namespace of one of own.
func (d *Desk) namesakes(own []*pinSet) []*pinSet {
	names, has := map[string]bool{}, map[*pinSet]bool{}
	for _, set := range own {
		names[set.namespace], has[set] = true, true
	}
	return slices.DeleteFunc(slices.Clone(d.sets), func(set *pinSet) bool { return has[set] || !names[set.namespace] })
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
		if r := b.held[set]; worst == nil || outweighs(r, set, worst, by) {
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

// outweighs prefers the worse verdict, then the reader's pins to a report's, and
// then those that reach further.
func outweighs(a *pin.Report, aBy *pinSet, b *pin.Report, bBy *pinSet) bool {
	switch {
	case a.Verdict != b.Verdict:
		return a.Verdict == verdict.Broken || b.Verdict == verdict.Verified
	case disagrees(a) != disagrees(b):
		return disagrees(a)
	case a.TruncationChecked != b.TruncationChecked:
		return a.TruncationChecked
	case aBy.file.inReport != bBy.file.inReport:
		return bBy.file.inReport
	}
	return covered(a, aBy).furthest.Rows > covered(b, bBy).furthest.Rows
}
