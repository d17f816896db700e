package deal

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A decimal is digits × 10^exponent, exactly. digits has no zero at either end,
// so each number has one form, and zero is the zero value.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

// maxPlaces is how far from the point a digit may be in a sum or a product.
// Comparing needs no such limit.
const maxPlaces = 1000

// parseDecimal reads a number such as 19.50, -.5 or 1e3. Group separators and
// decimal commas are not read: 1,000 is either one or a thousand.
func parseDecimal(text string) (d decimal, ok bool) {
	text = strings.TrimSpace(text)
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		var err error
		if d.exponent, err = strconv.ParseInt(text[at+1:], 10, 62); err != nil {
			return decimal{}, false
		}
		text = text[:at]
	}
	if text, d.negative = strings.CutPrefix(text, "-"); !d.negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := whole + fraction
	if all == "" || strings.Trim(all, "0123456789") != "" {
		return decimal{}, false
	}
	significant := strings.TrimRight(all, "0")
	d.exponent += int64(len(whole) - len(significant))
	if d.digits = strings.TrimLeft(significant, "0"); d.digits == "" {
		return decimal{}, true
	}
	return d, true
}

// parseAmount is parseDecimal for a number that may not be negative.
func parseAmount(text string) (decimal, bool) {
	d, ok := parseDecimal(text)
	return d, ok && !d.negative
}

// spelling returns an amount as a row has it: a string or, from another writer, a number.
func spelling(v canon.Value) string {
	if v.Kind() == canon.Number {
		return string(v.Raw())
	}
	return v.Text()
}

// places is the number of digits before the point.
func (d decimal) places() int64 { return int64(len(d.digits)) + d.exponent }

// exceeds reports whether d > limit, which is not negative.
func (d decimal) exceeds(limit decimal) bool {
	if d.negative || d.digits == "" || limit.digits == "" {
		return !d.negative && d.digits != ""
	}
	return cmp.Or(cmp.Compare(d.places(), limit.places()), strings.Compare(d.digits, limit.digits)) > 0
}

// A sum adds up numbers. Its zero value is 0.
type sum struct {
	units    big.Int // of 10^exponent
	exponent int64
	pointed  bool // a term was written with a point
	unknown  bool // a term was no decimal, or past maxPlaces
}

// add adds the product of factors.
func (s *sum) add(factors ...string) {
	term, exponent := big.NewInt(1), int64(0)
	for _, text := range factors {
		d, ok := parseDecimal(text)
		if !ok || d.places() > maxPlaces || d.exponent < -maxPlaces {
			s.unknown = true
			return
		}
		s.pointed = s.pointed || strings.Contains(text, ".")
		factor, _ := new(big.Int).SetString("0"+d.digits, 10)
		if d.negative {
			factor.Neg(factor)
		}
		term.Mul(term, factor)
		exponent += d.exponent
	}
	least := min(s.exponent, exponent)
	s.units.Add(shift(&s.units, s.exponent-least), shift(term, exponent-least))
	s.exponent = least
}

func shift(n *big.Int, places int64) *big.Int {
	return n.Mul(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(places), nil))
}

func (s *sum) value() decimal {
	d, _ := parseDecimal(s.String())
	return d
}

// String returns the sum in plain digits, with two places or more if it or a term has a fraction.
func (s *sum) String() string {
	if s.exponent == 0 && !s.pointed {
		return s.units.String()
	}
	return new(big.Rat).SetFrac(&s.units, shift(big.NewInt(1), -s.exponent)).FloatString(max(2, int(-s.exponent)))
}
