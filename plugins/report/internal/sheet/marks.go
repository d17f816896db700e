package sheet

import "github.com/arcaeon-go/arcaeon/core/ledger"

// marks are what a reader should notice about a line, one bit each.
type marks uint16

const (
	markBroken marks = 1 << iota
	markDeclared
	markTorn
	markRecovered
	markUnfinished
	markPrechain
	markInexact
	markUnpinned
)

// A Mark is one of a line's marks, as the page shows it.
type Mark struct {
	Key     string `json:"key"`
	Label   string `json:"label"`
	Meaning string `json:"meaning"`
}

// allMarks is in the order of the bits.
var allMarks = []Mark{
	{"broken", "Break", "This line does not fit the chain. It was changed or put in, or the rows just before it were removed or moved."},
	{"declared", "Declared break", "This line does not fit the chain, and a later row gives a reason. The reason is the writer's word."},
	{"torn", "Torn tail", "The last line stops in the middle, as when a computer crashes while writing. It cannot be checked."},
	{"recovered", "Recovered tail", "This row says that a half-written line, as a crash leaves, was moved out of the ledger here."},
	{"unfinished", "Unfinished call", "This call began, and no result is on record. It may have run, or have been running still."},
	{"prechain", "Before the chain", "This row was there before the chain began, so a change to it would not show."},
	{"inexact", "Inexact number", "This row has a number with more digits than the chain covers, so a change to the last ones would not show."},
	{"unpinned", "No pin", "No pin covers this row. It could have been rewritten without the check noticing."},
}

func marksOf(l *ledger.Line) (m marks) {
	switch l.Status {
	case ledger.Broken:
		m = markBroken
	case ledger.Declared:
		m = markDeclared
	case ledger.Torn:
		m = markTorn
	case ledger.Prechain:
		m = markPrechain
	case ledger.Inexact:
		m = markInexact
	case ledger.Intact:
	}
	if l.Value().Get("op").Text() == ledger.RecoveryOp {
		m |= markRecovered
	}
	return m
}

func (m marks) list() []Mark {
	list := []Mark{}
	for bit, mark := range allMarks {
		if m&(1<<bit) != 0 {
			list = append(list, mark)
		}
	}
	return list
}
