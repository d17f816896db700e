package reconcile

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A PinResult is how a tape stands against a pin.
type PinResult string

// The results.
const (
	PinCouldNotLook PinResult = "could_not_look" // the tape has a gap
	PinTapeBroken   PinResult = "tape_broken"
	PinShort        PinResult = "short" // the tape has fewer rows
	PinHeadDiffers  PinResult = "head_differs"
	PinAgrees       PinResult = "agrees"
)

// A PinCheck is one pin held against one tape.
type PinCheck struct {
	Side      Side      `json:"side"`
	Namespace *string   `json:"namespace"` // the pin's
	Rows      int64     `json:"rows"`
	Result    PinResult `json:"result"`
}

const lookedForPin = "pin"

func (r *Report) hold(pins *pin.Claims, tapes []*tape) {
	if pins.Gap != nil {
		r.addGap(lookedForPin, pins.Name, pins.Gap.Reason, "%s", pins.Gap.Detail)
		return
	}
	for _, p := range pins.Pins {
		if p.Rows == 0 {
			continue // any tape would agree
		}
		for _, t := range pin.Narrow(candidates(p, tapes, pins.Shared), func(t *tape) pin.Fit { return t.fit(p) }) {
			r.record(p, t)
		}
	}
	if len(r.Pins) == 0 {
		r.addGap(lookedForPin, pins.Name, verdict.ReasonEmpty,
			"it has no pin that covers a row of these tapes; pin each tape under the namespace in its \"ns\"")
	}
}

// candidates returns the tapes that a pin may be for.
func candidates(p pin.Claim, tapes []*tape, shared bool) []*tape {
	if p.Side != "" {
		if own := those(tapes, func(t *tape) bool { return t.name.String() == p.Side }); len(own) > 0 {
			return own
		}
		return those(tapes, func(t *tape) bool { return !t.name.isSide() })
	}
	named := those(tapes, func(t *tape) bool {
		return p.Namespace != nil && t.namespace != nil && *p.Namespace == *t.namespace
	})
	if len(named) > 0 || shared {
		return named
	}
	return tapes
}

func those(tapes []*tape, keep func(*tape) bool) []*tape {
	return slices.DeleteFunc(slices.Clone(tapes), func(t *tape) bool { return !keep(t) })
}

func (t *tape) fit(p pin.Claim) pin.Fit {
	if !t.clean() {
		return pin.Unchecked
	}
	return p.Against(t.report)
}

func (t *tape) against(p pin.Claim) PinResult {
	if t.gap == nil && t.brokenAt != 0 {
		return PinTapeBroken
	}
	return PinResult(t.fit(p))
}

func (r *Report) record(p pin.Claim, t *tape) {
	result := t.against(p)
	r.Pins = append(r.Pins, PinCheck{t.name, p.Namespace, p.Rows, result})
	switch result {
	case PinCouldNotLook:
		r.addGap(t.gap.LookedFor, t.path, t.gap.Reason, "the pin of %d rows could not be held against it", p.Rows)
	case PinShort:
		r.add(t.finding(cutShort, t.report.Rows+1, p.Rows))
	case PinHeadDiffers:
		r.add(t.finding(otherHead, p.Rows, 0))
	}
}
