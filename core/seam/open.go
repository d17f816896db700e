package seam

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// IsRow reports whether a row was written by a proxy or a hook.
func IsRow(row canon.Value) bool {
	return row.Get("seam").Kind() == canon.String && row.Get("evt").Kind() == canon.String
}

// IsBookkeeping reports whether a key of such a row is for programs, and can be
// left out of a summary for a person.
func IsBookkeeping(key string) bool {
	switch key {
	case "evt", "seam", "seam_impl", "session", "seq", "begin_seq", "started_at", "rpc_id", "adapter_version", "ledger_backend":
		return true
	}
	return strings.HasSuffix(key, "_digest")
}

// OpenCalls pairs the two rows of each call, for a reader of a ledger. It keeps a
// T for each call that has begun and has no result yet. The zero value is ready.
type OpenCalls[T any] struct{ waiting map[string][]T }

// Begin takes an [EventBegin] row.
func (o *OpenCalls[T]) Begin(row canon.Value, call T) {
	if o.waiting == nil {
		o.waiting = map[string][]T{}
	}
	key := pairKey(row, "seq")
	o.waiting[key] = append(o.waiting[key], call)
}

// End takes an [EventCall] row, and returns the latest open call that it fits:
// an earlier one was cancelled, and this is its retry.
func (o *OpenCalls[T]) End(row canon.Value) (call T, ok bool) {
	if len(o.waiting) == 0 {
		return call, false
	}
	key := pairKey(row, "begin_seq")
	waiting := o.waiting[key]
	if len(waiting) == 0 {
		return call, false
	}
	if o.waiting[key] = waiting[:len(waiting)-1]; len(waiting) == 1 {
		delete(o.waiting, key)
	}
	return waiting[len(waiting)-1], true
}

// Drain returns the calls that are still open, in no order, and forgets them.
func (o *OpenCalls[T]) Drain() (calls []T) {
	for _, waiting := range o.waiting {
		calls = append(calls, waiting...)
	}
	o.waiting = nil
	return calls
}

// pairKey is what a call's two rows share. A hook is a new process each time,
// so its rows cannot name each other by number.
func pairKey(row canon.Value, seqKey string) string {
	keys := []string{"seam", "session", "rpc_id"}
	if row.Get("seam").Text() != "hook" {
		keys = append(keys, "server", "tool", "args_digest", seqKey)
	} else if row.Get("rpc_id").Kind() == canon.Absent {
		keys = append(keys, "tool", "args_digest")
	}
	var key strings.Builder
	for _, name := range keys {
		key.Write(row.Get(name).Raw())
		key.WriteByte(0)
	}
	return key.String()
}
