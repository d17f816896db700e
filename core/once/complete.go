package once

import (
	"fmt"
	"os"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// An Outcome is the result of an effect. The zero Outcome is none.
type Outcome struct {
	// JSON is the result as JSON text. Its digest is recorded.
	JSON []byte
	// Store records the value itself as well.
	Store bool
}

// OutcomeOf returns v as encoding/json marshals it, or else as {"repr": its text},
// so that an odd result cannot keep an effect off the record.
func OutcomeOf(v any) Outcome {
	text, err := canon.Form{KeepOrder: true}.Line(v)
	if err != nil {
		text, _ = canon.Form{}.Line(map[string]string{"repr": fmt.Sprint(v)}) // strings always marshal
	}
	return Outcome{JSON: text}
}

// fields returns what o adds to an executed row.
func (o Outcome) fields() (string, error) {
	const none = `, "outcome_digest": null`
	if o.JSON == nil {
		return none, nil
	}
	digest, err := canon.Digest(o.JSON)
	if err != nil {
		return "", &ledger.RowError{Err: fmt.Errorf("the outcome must be one JSON value: %w", err)}
	}
	fields := fmt.Sprintf(`, "outcome_digest": %q`, digest)
	if doc, err := canon.Parse(o.JSON); err == nil && doc.Root().Unset() {
		fields = none
	}
	if o.Store {
		fields += `, "outcome": ` + string(o.JSON)
	}
	return fields, nil
}

// Complete settles a key in doubt whose effect is known to have happened. It does
// so on a broken chain too, since an effect is better recorded than repeated.
//
// The error is a [Refusal] (AlreadyExecuted or WrongState), a [*verdict.GapError]
// for a ledger that cannot be read, a [*ledger.RowError] for a bad outcome, or a
// failed write.
func (g Guard) Complete(key string, outcome Outcome) (*Receipt, error) {
	if _, err := os.Stat(g.Ledger); err != nil {
		return nil, verdict.FileGap("the ledger", g.Ledger, err).AsError()
	}
	return g.complete(g.watch(key), outcome)
}

func (g Guard) complete(w *watch, outcome Outcome) (*Receipt, error) {
	fields, err := outcome.fields()
	if err != nil {
		return nil, err
	}
	r, err := w.append(rowOf(executedEvent, w.seen.Key, fields), func(r *Receipt) error {
		if r.State == Never {
			return r.refuse(WrongState, "has no intent in %s, so there is nothing to complete", g.Ledger)
		}
		return r.refuseRepeat()
	})
	if err != nil {
		return nil, err
	}
	g.dropMarker(r.Key)
	err = g.update(func(x index) error {
		e, err := x.get(r.Key)
		if err != nil {
			return err
		}
		e.state = Executed
		return x.put(e, r)
	})
	if err != nil {
		g.warn("the effect is recorded and will not be repeated, but the index was not updated: " + err.Error())
	}
	return r, nil
}
