package once

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A State is how far a key has come.
type State string

// The states of a key in a ledger.
const (
	Never    State = "never"
	Intent   State = "intent"
	Executed State = "executed"
)

const (
	intentEvent   = "once.intent"
	executedEvent = "once.executed"
)

// A Receipt is what a ledger says of one key, and whether it can be believed.
// Values from rows are JSON text, as the rows have them, and nil where unset.
type Receipt struct {
	Key           string `json:"key"`
	State         State  `json:"state"`
	IntentTS      JSON   `json:"intent_ts"`
	IntentChain   JSON   `json:"intent_chain"`
	ExecutedTS    JSON   `json:"executed_ts"`
	ExecutedChain JSON   `json:"executed_chain"`
	OutcomeDigest JSON   `json:"outcome_digest"`
	Outcome       JSON   `json:"outcome"`

	LedgerPath string        `json:"ledger_path"`
	LedgerOK   *bool         `json:"ledger_ok"`
	FirstBreak *ledger.Break `json:"ledger_first_break"`
	Scope      string        `json:"ledger_verified_scope"`
	Breaks     int64         `json:"ledger_breaks"`

	// Executions counts the key's executed rows. More than one is a finding.
	Executions int64 `json:"executions"`

	// Report is the whole result of verifying the ledger.
	Report *ledger.Report `json:"-"`
}

// JSON is the text of a value in a row, or nil.
type JSON []byte

// MarshalJSON returns the value. One that holds NaN or Infinity, as Python writes
// them, is no strict JSON and becomes {"repr": its text}.
func (j JSON) MarshalJSON() ([]byte, error) {
	switch {
	case j == nil:
		return []byte("null"), nil
	case json.Valid(j):
		return j, nil
	}
	return json.Marshal(map[string]string{"repr": string(j)})
}

// String returns the content of a string, and the text of any other value.
func (j JSON) String() string {
	if len(j) < 2 || j[0] != '"' {
		return string(j)
	}
	if bytes.IndexByte(j, '\\') >= 0 {
		if doc, err := canon.Parse(j); err == nil {
			return doc.Root().Text()
		}
	}
	return string(j[1 : len(j)-1])
}

func field(row canon.Value, name string) JSON {
	if v := row.Get(name); !v.Unset() {
		return bytes.Clone(v.Raw())
	}
	return nil
}

// Verdict is BROKEN for a broken chain or a key that was executed twice, and
// otherwise the ledger's. The key's state plays no part.
func (r *Receipt) Verdict() verdict.Verdict {
	if r.Executions > 1 && r.Report.Err == nil {
		return verdict.Broken
	}
	return r.Report.Verdict
}

// Receipt reads the ledger, and creates nothing.
func (g Guard) Receipt(key string) *Receipt {
	r := &Receipt{Key: key, State: Never, LedgerPath: g.Ledger}
	return r.with(ledger.VerifyFile(g.Ledger, r.follow()))
}

// follow returns the options that apply the key's rows to r.
func (r *Receipt) follow() ledger.Options {
	key := r.Key
	return ledger.Options{
		Select: func(row canon.Value) bool { return isText(row.Get("key"), key) && isEvent(row) },
		Each: func(l *ledger.Line) error {
			if l.Selected {
				r.apply(l.Value())
			}
			return nil
		},
	}
}

func isText(v canon.Value, want string) bool {
	var space [128]byte
	return v.Kind() == canon.String && string(v.AppendText(space[:0])) == want
}

func isEvent(row canon.Value) bool {
	event := row.Get("event")
	return isText(event, intentEvent) || isText(event, executedEvent)
}

// apply takes in one of the key's rows.
func (r *Receipt) apply(row canon.Value) {
	if isText(row.Get("event"), intentEvent) {
		r.State, r.IntentTS, r.IntentChain = Intent, field(row, "ts"), field(row, "chain")
		r.ExecutedTS, r.ExecutedChain, r.OutcomeDigest, r.Outcome = nil, nil, nil, nil
		return
	}
	r.State, r.ExecutedTS, r.ExecutedChain = Executed, field(row, "ts"), field(row, "chain")
	r.OutcomeDigest, r.Outcome = field(row, "outcome_digest"), field(row, "outcome")
	r.Executions++
}

// with returns a copy of r that has the verdict of report.
func (r Receipt) with(report *ledger.Report) *Receipt {
	r.Report, r.LedgerOK, r.FirstBreak = report, report.OK, report.FirstBreak
	r.Scope, r.Breaks = report.Scope, report.Breaks
	return &r
}

func (r *Receipt) refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf("key %q ", r.Key) + fmt.Sprintf(format, args...), Receipt: r}
}

// refuseRepeat refuses a key that was ever executed, whatever came after.
func (r *Receipt) refuseRepeat() error {
	switch {
	case r.Executions == 0:
		return nil
	case r.Executions > 1:
		return r.refuse(AlreadyExecuted, "was already executed, %d times", r.Executions)
	case r.ExecutedTS == nil:
		return r.refuse(AlreadyExecuted, "was already executed")
	}
	return r.refuse(AlreadyExecuted, "was already executed at %v", r.ExecutedTS)
}
