package hosted

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Request asks for a ledger to be pinned.
type Request struct {
	Ledger string // its path

	// Namespace is used as given. If it is empty, Default is tried; and if the key
	// may pin only under a prefix of its own, then that prefix, "-" and Suffix.
	Namespace string
	// Default and Suffix go together. If empty, they are "arcaeon-ledger-ID" and
	// "ledger-ID", where ID comes from the chain of the first row.
	Default, Suffix string

	Renew    bool              // see [Client.Renew]
	Progress func(bytes int64) // passed to [ledger.Options]
}

// PinLedger verifies and syncs a ledger, holds it against the namespace's latest
// pin, and pins its head. Nothing is sent unless the ledger verifies, and its
// head is not sent unless it extends that pin. Others may append to the ledger
// and pin it meanwhile.
func (c *Client) PinLedger(ctx context.Context, req Request) (*Reply, error) {
	if !c.HasKey() {
		return nil, ErrNoKey
	}
	if name := cmp.Or(req.Namespace, req.Default); name != "" && !ValidNamespace(name) {
		return nil, ErrNamespace
	}
	p := &pinning{Client: c, Request: req}
	if err := p.readFirst(); err != nil {
		return nil, err
	}
	if req.Namespace != "" {
		return p.under(ctx, req.Namespace, false)
	}
	name, suffix := req.Default, req.Suffix
	if name == "" {
		suffix = fmt.Sprintf("ledger-%.6x", sha256.Sum256([]byte(p.firstChain)))
		name = "arcaeon-" + suffix
	}
	r, err := p.under(ctx, name, req.Default != "")
	if own := r.underPrefix(suffix); own != name && ValidNamespace(own) {
		return p.under(ctx, own, false)
	}
	return r, err
}

// recentRows is how far back the first reading remembers chains. The latest pin
// is not known until after it, and one further back takes a second reading.
const recentRows = 1 << 16

// A pinning is one call of PinLedger.
type pinning struct {
	*Client
	Request

	head       pin.Pin
	firstChain string
	recent     [][32]byte // row n is at (n-1) % recentRows; nil once head is from a later reading
}

func (p *pinning) readFirst() (err error) {
	report := ledger.VerifyFile(p.Ledger, ledger.Options{Durable: true, Progress: p.Progress, Each: func(l *ledger.Line) error {
		if l.Row == 1 {
			p.firstChain = string(l.Chain)
		}
		if l.Row > 0 {
			if len(p.recent) < recentRows {
				p.recent = append(p.recent, [32]byte{})
			}
			copy(p.recent[(l.Row-1)%recentRows][:], l.Chain)
		}
		return nil
	}})
	if report.Verdict == verdict.Broken {
		return p.readAgain("", nil) // only without Each is a break that came of a race ruled out
	}
	p.head, err = pin.Head(report, "", nil)
	return err
}

// readAgain takes the head anew, if the ledger extends pins.
func (p *pinning) readAgain(namespace string, pins []pin.Pin) error {
	opts := ledger.Options{Durable: true, Progress: p.Progress}
	for _, earlier := range pins {
		opts.Keep = append(opts.Keep, earlier.Rows)
	}
	head, err := pin.Head(ledger.VerifyFile(p.Ledger, opts), namespace, pins)
	if err == nil {
		p.head, p.recent = head, nil
	}
	return err
}

// extends reports whether the first reading is known to hold a pinned head.
func (p *pinning) extends(earlier pin.Pin) bool {
	back := p.head.Rows - earlier.Rows
	return back >= 0 && back < int64(len(p.recent)) && string(p.recent[(earlier.Rows-1)%recentRows][:]) == earlier.Chain
}

// under pins the ledger in one namespace. shared is true if that may hold the
// pins of another key.
//
// Only a reading that began after the witness spoke can count against the
// ledger: an older one may just lack the rows that someone else has since pinned.
func (p *pinning) under(ctx context.Context, namespace string, shared bool) (r *Reply, err error) {
	defer func() {
		if r != nil {
			r.Namespace = namespace
		}
	}()
	send := p.Pin
	if p.Request.Renew {
		send = p.Client.Renew
	}
	const tries = 5
	var conflict *Reply
	for range tries {
		pins, latest := p.latest(ctx, namespace)
		if latest.err != nil {
			return latest, latest.err
		}
		sent := p.head
		if conflict != nil || len(pins) > 0 && !p.extends(pins[0]) {
			err := p.readAgain(namespace, pins)
			if _, refused := errors.AsType[verdict.Refusal](err); refused && len(pins) > 0 {
				return p.mismatch(ctx, latest, pins[0], err, shared)
			} else if err != nil {
				return nil, err
			}
		}
		if conflict != nil && p.head.Chain == sent.Chain {
			return conflict, conflict.err
		}
		r, err := send(ctx, Head{Namespace: namespace, Rows: p.head.Rows, Chain: p.head.Chain})
		if r == nil || r.Status != http.StatusConflict {
			return r, err
		}
		conflict = r
	}
	conflict.fail(verdict.ReasonBounded, "each time, another process had pinned later rows of this ledger first; try again")
	return conflict, conflict.err
}

// mismatch reports a ledger that does not fit the latest pin, unless that is
// another key's. Repeating the pin is free, changes nothing, and shows whose it is.
func (p *pinning) mismatch(ctx context.Context, latest *Reply, held pin.Pin, finding error, shared bool) (*Reply, error) {
	if shared {
		r, err := p.Pin(ctx, Head{Namespace: held.Namespace, Rows: held.Rows, Chain: held.Chain})
		if err != nil && (r == nil || r.Status != http.StatusConflict) {
			return r, err
		}
	}
	latest.err, latest.broken = verdict.Refusal(p.hide(finding.Error())), true
	return latest, latest.err
}
