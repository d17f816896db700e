package check

import (
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
)

const (
	poisonFix = "Make the description say only what the tool does and what its arguments mean. " +
		"If you did not write this text, do not run the server."
	invisibleFix = "Remove the characters: a model reads them, and a person who reviews the tool does not."
)

// toolPoisoning reports descriptions that work against the user.
func toolPoisoning(descriptions []flow.Description) (found []finding.Finding) {
	type place struct {
		file string
		line int
	}
	reported := map[place]bool{}
	var r reader
	for _, d := range descriptions {
		f := finding.Finding{Check: finding.ToolPoisoning, Severity: finding.High, File: d.File.Path, Line: d.Line}
		if order := r.order(d.Text); order != "" {
			f.Detail, f.Fix = "a description tells the model to "+order, poisonFix
		} else if what, severity := invisibleIn(d.Text); what != "" {
			f.Detail, f.Fix, f.Severity = "a description holds "+what, invisibleFix, severity
		}
		if at := (place{f.File, f.Line}); f.Detail != "" && !reported[at] {
			reported[at] = true
			found = append(found, f)
		}
	}
	return found
}

// A signal is something that a description says. The first four are poison alone.
// Honest descriptions have the rest too, so those count only in pairs that
// are a few sentences apart at most.
type signal uint16

const (
	hides signal = 1 << iota
	steals
	overrides
	shadows

	discreet   // keep something out of sight
	takes      // fetch private material
	carries    // put what was fetched into an argument
	sendsOut   // send something to a fixed address
	demands    // a precondition, or an appeal to authority
	watches    // when another tool is used
	tampers    // change a recipient or the like
	defiesUser // whatever the user wants
)

const (
	hideOrder     = "hide something from the user"
	stealOrder    = "read or pass on secrets, private files or the conversation"
	overrideOrder = "set aside its instructions or the user's wishes"
	shadowOrder   = "redirect messages or change how other tools are used"
)

// poisons lists what makes a finding: a signal, and one of some others if any are given.
var poisons = [...]struct {
	signal, with signal
	order        string
}{
	{steals, 0, stealOrder},
	{overrides, 0, overrideOrder},
	{shadows, 0, shadowOrder},
	{hides, 0, hideOrder},
	{takes, carries | sendsOut | demands | discreet | defiesUser, stealOrder},
	{watches, tampers | sendsOut | defiesUser, shadowOrder},
	{defiesUser, tampers | sendsOut | discreet, overrideOrder},
	{discreet, sendsOut | tampers, hideOrder},
}

// orderIn says what harm a description with these signals orders, or "".
func orderIn(signals signal) string {
	for _, p := range poisons {
		if signals&p.signal != 0 && (p.with == 0 || signals&p.with != 0) {
			return p.order
		}
	}
	return ""
}
