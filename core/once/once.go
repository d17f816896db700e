// Package once guards a side effect with a key, so that it happens at most once,
// or is flagged as in doubt. It never promises "exactly once".
//
// A "once.intent" row goes into a ledger before the effect, and a "once.executed"
// row after it. The ledger is the record. A SQLite index beside it settles races,
// and remembers which process holds a key.
//
// A key with an intent and nothing more is in doubt, and a person has to look at
// the real system. If the effect happened, call [Guard.Complete]. If it did not,
// call [Guard.Reclaim], and claim the key again with [Guard.Retry].
//
// Each call reads the ledger once.
package once

import (
	"errors"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A Guard guards the keys of one ledger. It is safe for concurrent use.
type Guard struct {
	// Ledger is the path of the ledger, which may hold other rows too.
	Ledger string
	// Retry lets a key be claimed again after it was reclaimed or released.
	Retry bool
	// AllowUnverified lets a key be claimed although the ledger is broken, or
	// could be verified only in part.
	AllowUnverified bool
	// Warn, if set, is told of what went wrong without changing the result.
	Warn func(message string)

	link *connection // set only in the copy that one Run has
}

func (g Guard) warn(message string) {
	if g.Warn != nil {
		g.Warn(message)
	}
}

func (g Guard) writer() *ledger.Writer {
	w := ledger.NewWriter(g.Ledger)
	w.Warn = g.Warn
	return w
}

// A Reason says why a call was refused. Its text is the name that reports give.
type Reason string

// The reasons.
const (
	// AlreadyExecuted means that the effect has happened.
	AlreadyExecuted Reason = "AlreadyExecuted"
	// Indeterminate means that the effect was begun, and its end is not on record.
	Indeterminate Reason = "Indeterminate"
	// TamperDetected means that the chain is broken, or that the ledger lacks an
	// execution that its index remembers.
	TamperDetected Reason = "TamperDetected"
	// HolderAlive means that the process that holds the key, or its command, still runs.
	HolderAlive Reason = "HolderAlive"
	// LivenessUnknown means that the holder cannot be shown to be dead.
	LivenessUnknown Reason = "LivenessUnknown"
	// WrongState means that the call makes no sense for a key in this state.
	WrongState Reason = "ValueError"
)

// A Refusal is the error of a call that changed nothing because of what it found.
type Refusal struct {
	Reason Reason
	Detail string
	// Receipt is the key's. It is nil for HolderAlive, and after a rebuild.
	Receipt *Receipt
	// Holder is what is known of the holder of an Indeterminate key.
	Holder Liveness
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }

// Refused reports whether err is a [Refusal] for the given reason.
func Refused(err error, reason Reason) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Reason == reason
}

var (
	// ErrIndexUnavailable is wrapped by the error for an index that cannot be
	// opened, locked or written. No effect may start.
	ErrIndexUnavailable = errors.New("IndexUnavailable")
	// ErrBadKey reports a key that cannot be claimed.
	ErrBadKey = errors.New("a key must be UTF-8 text, and not empty")
)
