package once

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Claim is the right to carry out a key's effect. If it is dropped, the key
// stays in doubt. It is for one goroutine.
type Claim struct {
	guard Guard
	watch *watch
	entry entry
}

// Do carries out effect unless key forbids it, and records what it returns. If
// effect fails, the key stays in doubt and the error is returned as it is. Other
// errors are those of [Guard.Claim] and [Claim.Complete].
func (g Guard) Do(key string, effect func() (Outcome, error)) (*Receipt, error) {
	claim, err := g.Claim(key)
	if err != nil {
		return nil, err
	}
	outcome, err := effect()
	if err != nil {
		return nil, err
	}
	return claim.Complete(outcome)
}

// Claim takes key for this process, and returns when its intent is on disk. It
// creates the ledger and the index if need be.
//
// After any error the effect must not start. That is a [Refusal] (AlreadyExecuted,
// Indeterminate or TamperDetected), a [*verdict.GapError] for a ledger that could
// not be verified, [ErrIndexUnavailable], [ErrBadKey], or a failed write.
func (g Guard) Claim(key string) (*Claim, error) {
	c, err := g.approach(key)
	if err == nil {
		err = c.take()
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// approach reads the ledger, and refuses what that alone rules out.
func (g Guard) approach(key string) (*Claim, error) {
	if key == "" || !utf8.ValidString(key) {
		return nil, ErrBadKey
	}
	c := &Claim{guard: g, watch: g.watch(key)}
	r, err := c.watch.read()
	if err != nil {
		return nil, err
	}
	return c, g.admit(r)
}

func (g Guard) admit(r *Receipt) error {
	switch report := r.Report; {
	case g.AllowUnverified, report.Verdict == verdict.Verified:
	case report.Verdict == verdict.Broken:
		return r.refuse(TamperDetected, "may have lost rows, as %s is broken at %v", g.Ledger, report.FirstBreak)
	case report.Scope != ledger.ScopeEmpty:
		return report.AsError()
	}
	return r.refuseRepeat()
}

// take wins the key in the index, and then writes the intent.
func (c *Claim) take() error {
	if err := c.guard.update(c.lease); err != nil {
		return err
	}
	var retry string
	if c.entry.state == retrying {
		retry = `, "retry_of_indeterminate": true`
	}
	_, err := c.watch.append(rowOf(intentEvent, c.entry.key, retry), func(r *Receipt) error {
		// A process with another path to this ledger has another index.
		if r.State == Intent && c.entry.state == claiming {
			return r.inDoubt(Unknown)
		}
		return c.guard.admit(r)
	})
	if err != nil {
		if failed := c.Release(); failed != nil {
			c.guard.warn("the key stays held, until it is reclaimed: " + failed.Error())
		}
	}
	return err
}

func (c *Claim) lease(x index) error {
	// The index is locked, so what it calls executed is in the ledger by now.
	r, err := c.watch.read()
	if err != nil {
		return err
	}
	if err := c.guard.admit(r); err != nil {
		return err
	}
	e, err := x.get(r.Key)
	switch {
	case err != nil:
		return err
	case e.state == Executed:
		return r.refuse(TamperDetected, "is executed according to %s, but %s has no such row: it was cut short, moved or replaced; put it back",
			c.guard.IndexPath(), c.guard.Ledger)
	case e.state == Never && r.State == Never:
		c.entry = entry{r.Key, claiming, 0, ourLease()}
	case e.state == Intent && c.guard.Retry:
		c.entry = entry{r.Key, retrying, e.generation + 1, ourLease()}
	case e.state == Intent:
		return r.inDoubt(Unheld)
	default:
		holder, _ := c.guard.liveness(e)
		return r.inDoubt(holder)
	}
	c.guard.dropMarker(r.Key)
	return x.put(c.entry, r)
}

func (r *Receipt) inDoubt(holder Liveness) error {
	began := "was claimed"
	if r.IntentTS != nil {
		began = "was begun at " + r.IntentTS.String()
	}
	refusal := r.refuse(Indeterminate, "is in doubt: it %s, and its end is not on record", began)
	refusal.Holder = holder
	return refusal
}

// Release gives the key up for an effect that certainly did not happen. The intent
// stays in the ledger, so the next claim needs [Guard.Retry].
func (c *Claim) Release() error {
	return c.guard.update(func(x index) error {
		r, err := c.watch.read()
		if err != nil {
			return err
		}
		e, err := x.get(r.Key)
		if err != nil || e != c.entry {
			return err
		}
		c.guard.dropMarker(r.Key)
		return x.free(e, r)
	})
}

// Complete records that the effect has happened. If someone else has recorded it
// meanwhile, no second row is written. After an error the key is in doubt.
func (c *Claim) Complete(outcome Outcome) (*Receipt, error) {
	r, err := c.guard.complete(c.watch, outcome)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Reason == AlreadyExecuted {
		c.guard.warn(refusal.Detail + ", says a row that was written while the effect ran")
		return refusal.Receipt, nil
	}
	return r, err
}

func rowOf(event, key, more string) []byte {
	return fmt.Appendf(nil, `{"event": "%s", "key": %s%s}`, event, canon.AppendString(nil, key), more)
}
