package meter

import (
	"math"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A Cap is how many uses a key has in a month: 0 or more, or one of the constants.
type Cap int64

// The caps that are not numbers.
const (
	// Unlimited grants every use, and still counts it.
	Unlimited Cap = -1
	// PlanDefault stands for the cap that [Config.Plans] gives the key's plan.
	PlanDefault Cap = -2
	// Unconfigured is the lack of a valid cap. Every use is denied.
	Unconfigured Cap = -3
)

func (c Cap) String() string {
	switch {
	case c >= 0:
		return strconv.FormatInt(int64(c), 10)
	case c == Unlimited:
		return "unlimited"
	case c == PlanDefault:
		return "(plan default)"
	}
	return "unconfigured"
}

// MarshalJSON returns a number, null for [Unlimited], and otherwise a string.
func (c Cap) MarshalJSON() ([]byte, error) {
	switch {
	case c >= 0:
		return []byte(c.String()), nil
	case c == Unlimited:
		return []byte("null"), nil
	}
	return canon.AppendString(nil, c.String()), nil
}

// capOf reads an entry's "monthly_cap".
func capOf(v canon.Value) Cap {
	n, isInt := v.Int()
	switch {
	case v.Kind() == canon.Absent:
		return PlanDefault
	case v.Kind() == canon.Null:
		return Unlimited
	case isInt && n >= 0:
		return Cap(n)
	case v.Kind() == canon.Number && !isInt && strings.Trim(string(v.Raw()), "0123456789") == "":
		return math.MaxInt64 // more than can be counted
	}
	return Unconfigured
}

// capUnder returns the cap that applies to k, which is never PlanDefault.
func (k Key) capUnder(plans map[string]Cap) Cap {
	if k.Cap != PlanDefault {
		return k.Cap
	}
	if c, ok := plans[k.Plan]; ok && c >= Unlimited {
		return c
	}
	return Unconfigured
}
