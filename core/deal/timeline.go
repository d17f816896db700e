package deal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/pin"
)

// An Event is one row in a report's timeline.
type Event struct {
	TS         *string `json:"ts"`
	Party      Party   `json:"party"`
	Step       Step    `json:"step"`
	Ordinal    int     `json:"ordinal"` // among that party's rows of the step
	Row        int64   `json:"row"`
	StepDigest string  `json:"step_digest"`
	// Pinned is the time of the earliest pin that covers the row.
	Pinned      *string `json:"pinned"`
	AfterCancel *bool   `json:"after_cancel,omitempty"` // of a shipment
}

func text(s *string, otherwise string) string {
	if s == nil {
		return otherwise
	}
	return *s
}

// describe fills in all that does not bear on the verdict.
func (r *Report) describe() {
	for _, t := range r.tapes() {
		if t.readable() {
			r.Counts[t.party] = len(t.rows)
		}
		pinned := r.pinTimes(t.party)
		for step, rows := range t.kept {
			for k, row := range rows {
				event := Event{orNull(row.ts), t.party, step, k + 1, row.number, row.digest, pinned(row.number), nil}
				if step == StepShip {
					event.AfterCancel = new(string(row.value().Get("after_cancel").Raw()) == "true")
				}
				r.Timeline = append(r.Timeline, event)
			}
		}
	}
	slices.SortFunc(r.Timeline, func(a, b Event) int {
		return cmp.Or(cmp.Compare(text(a.TS, ""), text(b.TS, "")), cmp.Compare(a.Party, b.Party), cmp.Compare(a.Row, b.Row))
	})
	r.statePosition()
	r.warn()
}

// pinTimes returns a look-up of when a row of party's tape was first pinned.
func (r *Report) pinTimes(party Party) func(row int64) *string {
	pins := slices.DeleteFunc(slices.Clone(r.Pins), func(c PinCheck) bool { return c.Side != party || c.Result != pin.Agrees || c.AsOf == "" })
	slices.SortFunc(pins, func(a, b PinCheck) int { return cmp.Compare(a.Rows, b.Rows) })
	for i := len(pins) - 2; i >= 0; i-- {
		pins[i].AsOf = min(pins[i].AsOf, pins[i+1].AsOf)
	}
	return func(row int64) *string {
		if i, _ := slices.BinarySearchFunc(pins, row, func(c PinCheck, row int64) int { return cmp.Compare(c.Rows, row) }); i < len(pins) {
			return &pins[i].AsOf
		}
		return nil
	}
}

func (r *Report) statePosition() {
	say := func(format string, args ...any) { r.Position = append(r.Position, fmt.Sprintf(format, args...)) }
	for _, t := range r.tapes() {
		if !t.readable() {
			say("The %s tape cannot be relied on, so its steps are left out.", t.party)
		}
	}
	for _, step := range steps[:len(steps)-1] {
		var holders []string
		for _, t := range r.tapes() {
			if n := len(t.kept[step]); n > 0 {
				holders = append(holders, fmt.Sprintf("%d on the %s tape", n, t.party))
			}
		}
		if len(holders) > 0 {
			say("%s: %s.", step, strings.Join(holders, ", "))
		}
	}
	for _, t := range r.tapes() {
		for _, row := range t.kept[StepDispute] {
			shared := row.shared()
			if claim, words := shared.Get("claim").Text(), shared.Get("text").Text(); words == "" {
				say("The %s claims %s.", t.party, claim)
			} else {
				say("The %s claims %s: %q.", t.party, claim, words)
			}
		}
	}
	for k, row := range r.buyer.kept[StepCommit] {
		say("The buyer recorded commit#%d with inside_mandate %s.", k+1, row.recorded().inside)
	}
	if timing := r.timing(); timing != "" {
		say("%s", timing)
	}
}

// recorded returns the mandate check as the buyer's commit row states it.
func (r *row) recorded() standing {
	v := r.value()
	return standing{cmp.Or(string(v.Get("inside_mandate").Raw()), "null"), cmp.Or(v.Get("mandate_reason").Text(), "no reason is given")}
}

// timing sets the first cancellation beside the first shipment.
func (r *Report) timing() string {
	first := func(step Step) int { return slices.IndexFunc(r.Timeline, func(e Event) bool { return e.Step == step }) }
	c, s := first(StepCancel), first(StepShip)
	if c < 0 || s < 0 {
		return ""
	}
	cancel, ship := r.Timeline[c], r.Timeline[s]
	cancelled, ok := parseTime(text(cancel.TS, ""))
	shipped, alsoOK := parseTime(text(ship.TS, ""))
	order := "cannot be set in time against"
	if lead := shipped.Sub(cancelled); ok && alsoOK {
		minutes := strings.TrimSuffix(strconv.FormatFloat(lead.Abs().Minutes(), 'f', 1, 64), ".0")
		order = [...]string{"is " + minutes + " minutes after", "is 0 minutes from", "is " + minutes + " minutes before"}[shipped.Compare(cancelled)+1]
	}
	name := func(e Event) string {
		if e.Pinned == nil {
			return fmt.Sprintf("%s's %s (not pinned)", e.Party, e.Step)
		}
		return fmt.Sprintf("%s's %s (pinned %s)", e.Party, e.Step, *e.Pinned)
	}
	return fmt.Sprintf("By their writers' clocks, the %s %s the %s.", name(cancel), order, name(ship))
}
