package meter

import (
	"encoding/json"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A Reason is why a use was denied.
type Reason string

// The reasons. The first that applies is given.
const (
	MissingKey      Reason = "missing_key"
	MalformedKey    Reason = "malformed_key"
	KeysUnreadable  Reason = "keys_unreadable"
	UnknownKey      Reason = "unknown_key"
	Revoked         Reason = "revoked"
	NoCapConfigured Reason = "no_cap_configured"
	OverCap         Reason = "over_cap"
)

// A Decision is a grant or a denial. Its zero value grants nothing.
type Decision struct {
	OK     bool
	Reason Reason // of a denial
	Cause  error  // of KeysUnreadable
	KeyID  string // unless the secret was missing or malformed
	Plan   string
	Month  string
	// Used and Cap are set for a grant and for OverCap. Used includes this use if
	// it was counted.
	Used int64
	Cap  Cap
}

// MarshalJSON writes null for what a denial does not know.
func (d Decision) MarshalJSON() ([]byte, error) {
	if d.OK {
		return json.Marshal(struct {
			KeyID string `json:"key_id"`
			Plan  string `json:"plan"`
			standing
			OK bool `json:"ok"`
		}{d.KeyID, d.Plan, d.standing(), true})
	}
	s := d.standing()
	return json.Marshal(struct {
		Reason Reason  `json:"reason"`
		Month  string  `json:"month"`
		KeyID  *string `json:"key_id"`
		Used   *int64  `json:"used"`
		Cap    *Cap    `json:"cap"`
		OK     bool    `json:"ok"`
	}{d.Reason, d.Month, orNull(d.KeyID), s.Used, s.Cap, false})
}

type standing struct {
	Used  *int64 `json:"used"`
	Cap   *Cap   `json:"cap"`
	Month string `json:"month"`
}

func (d Decision) standing() standing {
	if d.OK || d.Reason == OverCap {
		return standing{&d.Used, &d.Cap, d.Month}
	}
	return standing{Month: d.Month}
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// A request is a use on its way to a decision. It does not hold the secret.
type request struct {
	Decision
	hash      string
	cost      int64
	peek      bool
	abandoned func() error
	err       error
}

func (r *request) counted() bool { return r.err == nil && r.OK && !r.peek }

// row returns r as a ledger row. Members that would be null are left out.
func (r *request) row(event string, reason Reason) []byte {
	row := append(append(append(make([]byte, 0, 256), `{"event":"`...), event...), '"')
	member := func(name string) { row = append(append(append(row, `,"`...), name...), `":`...) }
	text := func(name, value string) {
		if value != "" {
			member(name)
			row = canon.AppendString(row, value)
		}
	}
	number := func(name string, n int64) {
		if n >= 0 {
			member(name)
			row = strconv.AppendInt(row, n, 10)
		}
	}
	text("reason", string(reason))
	text("key_id", r.KeyID)
	if r.Reason != KeysUnreadable {
		text("key_hash", r.hash)
	}
	if r.OK {
		text("plan", r.Plan)
	}
	text("month", r.Month)
	if r.OK || r.Reason == OverCap {
		number("used", r.Used)
		number("cap", int64(r.Cap))
	}
	if r.OK {
		number("cost", r.cost)
	}
	return append(row, '}')
}
