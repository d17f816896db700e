package main

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// An outcomeSearch finds the result of a recorded call. "show" lists a call under
// the line that began it, so that is the line that people ask to prove.
type outcomeSearch struct {
	begin, result int64 // lines; 0 if there is none
	open          seam.OpenCalls[int64]
}

// add takes each row, in order. It parses only those from line wanted to its result.
func (o *outcomeSearch) add(l *ledger.Leaf, wanted int64) {
	if l.Line != wanted && (o.begin == 0 || o.result != 0) {
		return
	}
	row := l.Value()
	if !seam.IsRow(row) {
		return
	}
	switch row.Get("evt").Text() {
	case seam.EventBegin:
		o.begin = wanted
		o.open.Begin(row, l.Line)
	case seam.EventCall:
		if line, ok := o.open.End(row); ok && line == wanted {
			o.result = l.Line
		}
	}
}

// note is empty unless the wanted row begins a call.
func (o *outcomeSearch) note() string {
	const lacks = "line %d only begins a call, so this proof lacks its outcome; "
	switch {
	case o.begin == 0:
		return ""
	case o.result == 0:
		return fmt.Sprintf(lacks+"the ledger has no result for it", o.begin)
	}
	return fmt.Sprintf(lacks+"for the result, prove --line %d", o.begin, o.result)
}
