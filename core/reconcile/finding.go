package reconcile

import (
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Side names a tape.
type Side uint8

const (
	// Neither is for a difference that cannot be laid to one tape.
	Neither Side = iota
	// Agent is the tape of the end that makes the calls.
	Agent
	// Tool is the tape of the end that answers them.
	Tool
	// TapeA is the first tape given, if its side is unknown.
	TapeA
	// TapeB is the second.
	TapeB
	// Both is only for [Report.Side].
	Both
)

var sideNames = [...]string{"", seam.SideAgent, seam.SideTool, "tape_a", "tape_b", "both"}

// String returns the name as a report spells it, which is empty for Neither.
func (s Side) String() string { return sideNames[s] }

// MarshalJSON returns the name, or null for Neither.
func (s Side) MarshalJSON() ([]byte, error) { return s.appendJSON(nil), nil }

func (s Side) appendJSON(dst []byte) []byte {
	if s == Neither {
		return append(dst, "null"...)
	}
	return append(append(append(dst, '"'), s.String()...), '"')
}

func (s Side) isSide() bool   { return s == Agent || s == Tool }
func (s Side) opposite() Side { return Agent + Tool - s }

// A cause is a kind of finding. Those that are ALTERED come first.
type cause uint8

const (
	brokenChain cause = iota
	repeatedIndex
	otherRequest
	otherResponse
	moved
	otherHead

	skippedIndex
	noResponse
	noCall
	cutShort
)

// reasons are plain ASCII that needs no escaping in JSON. A second part follows
// the finding's other number.
var reasons = [...][2]string{
	brokenChain:   {"the tape's chain breaks at this line; verify --strict says how"},
	repeatedIndex: {"the tape had reached call ", " before it gave this number"},
	otherRequest:  {"the request differs from that of call ", " on the tool tape"},
	otherResponse: {"the response differs from that of call ", " on the tool tape"},
	moved:         {"the request is out of order: it is call ", " on the tool tape"},
	otherHead:     {"this row does not have the chain that was pinned"},
	skippedIndex:  {"the tape skips this number, and has call ", " next"},
	noResponse:    {"only the other tape has a response to this call"},
	noCall:        {"only the other tape has this call"},
	cutShort:      {"the tape ends before this row, but ", " rows were pinned"},
}

// A Finding is one call that is missing or altered. There may be millions, so
// it is small, and its words are made on demand.
type Finding struct {
	// At is a call's number on the tape IndexSide. For a broken chain it is a
	// line, and for a pin a row.
	At int64
	// Side is the tape that lacks something or was changed, if that is known.
	Side, IndexSide Side

	cause cause
	other int64
}

// Verdict is [verdict.Missing] or [verdict.Altered].
func (f Finding) Verdict() verdict.Verdict {
	if f.cause < skippedIndex {
		return verdict.Altered
	}
	return verdict.Missing
}

// Reason says what was found, in prose.
func (f Finding) Reason() string { return string(f.appendReason(nil)) }

func (f Finding) appendReason(dst []byte) []byte {
	words := &reasons[f.cause]
	if dst = append(dst, words[0]...); words[1] != "" {
		dst = append(strconv.AppendInt(dst, f.other, 10), words[1]...)
	}
	return dst
}

func (f Finding) before(g Finding) bool {
	return f.At < g.At || f.At == g.At && f.Verdict() == verdict.Altered && g.Verdict() == verdict.Missing
}

// sortFindings is a stable merge sort. Findings come as a few sorted runs, on
// which it is linear, unlike the standard library's. It returns scratch for reuse.
func sortFindings(all, scratch []Finding) []Finding {
	if len(all) < 2 {
		return scratch
	}
	middle := len(all) / 2
	scratch = sortFindings(all[middle:], sortFindings(all[:middle], scratch))
	if !all[middle].before(all[middle-1]) {
		return scratch
	}
	scratch = append(scratch[:0], all[:middle]...)
	for left, right, i := scratch, all[middle:], 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0].before(left[0]) {
			all[i], right = right[0], right[1:]
		} else {
			all[i], left = left[0], left[1:]
		}
	}
	return scratch
}
