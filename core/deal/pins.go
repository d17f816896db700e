package deal

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// OtherNamespace is the result of a pin that is for neither tape.
const OtherNamespace pin.Fit = "other_namespace"

// A PinCheck is one pin held against one tape.
type PinCheck struct {
	Side      Party   `json:"side"`
	Namespace *string `json:"namespace"` // the pin's
	Rows      int64   `json:"rows"`
	Result    pin.Fit `json:"result"`
	AsOf      string  `json:"-"` // when it was taken, if it says
}

// MarshalJSON gives "as_of" only for a pin that reached a tape.
func (c PinCheck) MarshalJSON() ([]byte, error) {
	type fields PinCheck
	if c.Result == OtherNamespace {
		return json.Marshal(fields(c))
	}
	return json.Marshal(struct {
		fields
		AsOf *string `json:"as_of"`
	}{fields(c), orNull(c.AsOf)})
}

func (t *tape) against(p pin.Claim) pin.Fit {
	if !t.readable() {
		return pin.Unchecked
	}
	return p.Against(t.report)
}

func (r *Report) hold(claims *pin.Claims) {
	if claims == nil {
		return
	}
	if claims.Gap != nil {
		r.addGap("the pins in %s: %s", claims.Name, claims.Gap.Detail)
	}
	pins := slices.Concat(claims.Pins, claims.Sound)
	known, crowded, reached := r.namespaces(pins), hasOthersPins(pins), false
	for _, p := range pins {
		tapes := r.owners(p, known, crowded)
		if len(tapes) == 0 {
			r.Pins = append(r.Pins, PinCheck{Namespace: p.Namespace, Rows: p.Rows, Result: OtherNamespace})
		}
		for _, t := range tapes {
			r.record(p, t, len(tapes) > 1 || r.guessed(p, known[t]))
			reached = reached || p.Rows > 0
		}
	}
	if !reached && claims.Gap == nil {
		r.addGap("no pin in %s covers a row of either tape; check the file and the namespaces", claims.Name)
	}
	for _, t := range r.tapes() {
		if reached && !slices.ContainsFunc(r.Pins, func(c PinCheck) bool { return c.Side == t.party && c.Rows > 0 }) {
			r.warnf("no pin was held against the %s tape", t.party)
		}
	}
}

// namespaces returns, for each tape, those that have a pin which agrees with it.
func (r *Report) namespaces(pins []pin.Claim) map[*tape]map[string]bool {
	known := map[*tape]map[string]bool{r.buyer: {}, r.seller: {}}
	for _, p := range pins {
		for t, names := range known {
			if p.Namespace != nil && p.Rows > 0 && t.against(p) == pin.Agrees {
				names[*p.Namespace] = true
			}
		}
	}
	return known
}

// hasOthersPins reports whether there are more namespaces than tapes. A pin that
// fits neither tape is then no sign of a forgery.
func hasOthersPins(pins []pin.Claim) bool {
	names := map[string]bool{}
	for _, p := range pins {
		if p.Namespace != nil {
			names[*p.Namespace] = true
		}
	}
	return len(names) > 2
}

// owners returns the tapes to hold a pin against.
func (r *Report) owners(p pin.Claim, known map[*tape]map[string]bool, crowded bool) []*tape {
	those := func(keep func(*tape) bool) []*tape {
		return slices.DeleteFunc(r.tapes(), func(t *tape) bool { return !keep(t) })
	}
	narrow := func(tapes []*tape) []*tape { return pin.Narrow(tapes, func(t *tape) pin.Fit { return t.against(p) }) }
	switch {
	case p.Side != "":
		return those(func(t *tape) bool { return string(t.party) == p.Side })
	case r.buyer.namespace+r.seller.namespace != "":
		return narrow(those(func(t *tape) bool { return t.namespace != "" && p.Namespace != nil && t.namespace == *p.Namespace }))
	case p.Namespace == nil || p.Rows == 0:
		return narrow(r.tapes())
	}
	// The other pins show whose a namespace is, or whose it is not.
	if own := those(func(t *tape) bool { return known[t][*p.Namespace] }); len(own) > 0 {
		return narrow(own)
	}
	unclaimed := those(func(t *tape) bool { return len(known[t]) == 0 && !crowded })
	if len(unclaimed) == 0 {
		r.addGap("the pin of %d rows in namespace %q fits neither tape, and may be another ledger's; give --buyer-ns and --seller-ns", p.Rows, *p.Namespace)
	}
	return narrow(unclaimed)
}

// guessed reports whether nothing ties a pin to the tape that has these namespaces.
func (r *Report) guessed(p pin.Claim, namespaces map[string]bool) bool {
	return p.Side == "" && r.buyer.namespace+r.seller.namespace == "" && (p.Namespace == nil || !namespaces[*p.Namespace])
}

func (r *Report) record(p pin.Claim, t *tape, guessed bool) {
	fit, doubt := t.against(p), ""
	if guessed {
		doubt = "; the pin fits neither tape and may be another ledger's, so say whose it is with a side or a namespace"
	}
	r.Pins = append(r.Pins, PinCheck{t.party, p.Namespace, p.Rows, fit, p.At})
	switch fit {
	case pin.Unchecked:
		r.addGap("the pin of %d rows could not be held against the %s tape", p.Rows, t.party)
	case pin.Short:
		r.add(verdict.Missing, "", t.report.Rows+1, t.party, t.party,
			fmt.Sprintf("a pin covers %d rows, and the tape has %d%s", p.Rows, t.report.Rows, doubt))
	case pin.HeadDiffers:
		r.add(verdict.Altered, "", p.Rows, t.party, t.party, fmt.Sprintf("row %d does not have the chain that was pinned%s", p.Rows, doubt))
	}
}
