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
	known, reached, strays := r.namespaces(pins), false, map[string]bool{}
	for _, p := range pins {
		tapes := r.owners(p, known)
		if r.stray(p, tapes, known) {
			if gap := strayGap(p); !strays[gap] {
				r.addGap("%s", gap)
				strays[gap] = true
			}
			tapes = nil
		}
		if len(tapes) == 0 {
			r.Pins = append(r.Pins, PinCheck{Namespace: p.Namespace, Rows: p.Rows, Result: OtherNamespace})
		}
		for _, t := range tapes {
			r.record(p, t, len(tapes) > 1)
			reached = reached || p.Rows > 0
		}
	}
	if !reached && claims.Gap == nil && len(strays) == 0 {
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

// owners returns the tapes to hold a pin against.
func (r *Report) owners(p pin.Claim, known map[*tape]map[string]bool) []*tape {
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
	return narrow(those(func(t *tape) bool { return len(known[t]) == 0 }))
}

// stray reports whether a pin fits none of tapes, and nothing says that it is theirs.
// It then shows a forgery no more than it shows the wrong file.
func (r *Report) stray(p pin.Claim, tapes []*tape, known map[*tape]map[string]bool) bool {
	return p.Side == "" && r.buyer.namespace+r.seller.namespace == "" && !slices.ContainsFunc(tapes, func(t *tape) bool {
		fit := t.against(p)
		return fit == pin.Agrees || fit == pin.Unchecked || p.Namespace != nil && known[t][*p.Namespace]
	})
}

func strayGap(p pin.Claim) string {
	const causes = "fits neither tape: it is another ledger's, or else a tape was cut or rewritten"
	if p.Namespace == nil {
		return fmt.Sprintf(`the pin of %d rows %s; say whose it is, as {"buyer": PIN} or {"seller": PIN}`, p.Rows, causes)
	}
	return fmt.Sprintf("what is pinned in namespace %q %s; give --buyer-ns and --seller-ns", *p.Namespace, causes)
}

func (r *Report) record(p pin.Claim, t *tape, shared bool) {
	fit, doubt := t.against(p), ""
	if shared {
		doubt = "; both tapes have its namespace and it fits neither, so say whose it is with a side"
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
