package deal

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestWhatIsNoDecimal(t *testing.T) {
	for _, text := range []string{"", ".", "-", "1,000", "19,50", "1 000", "1_000", "$5", "1.2.3", "NaN", "Infinity", "0x10", "1e", "e5", "-+1", "1e99999999999999999999"} {
		if d, ok := parseDecimal(text); ok {
			t.Errorf("%q was read as %v", text, d)
		}
	}
}

// agreesWithRationals holds the arithmetic on two numbers against math/big.
func agreesWithRationals(t *testing.T, a, b string) {
	x, ok := parseDecimal(a)
	y, alsoOK := parseDecimal(b)
	var s sum
	s.add(a, b)
	s.add(a)
	if !ok || !alsoOK || s.unknown {
		return
	}
	p, ok := new(big.Rat).SetString(strings.TrimSpace(a))
	q, alsoOK := new(big.Rat).SetString(strings.TrimSpace(b))
	if !ok || !alsoOK {
		return // zero, with a vast exponent
	}
	if (x == y) != (p.Cmp(q) == 0) || !y.negative && x.exceeds(y) != (p.Cmp(q) > 0) {
		t.Errorf("%s and %s compare wrongly", a, b)
	}
	if got, _ := new(big.Rat).SetString(s.String()); got.Cmp(q.Add(q.Mul(p, q), p)) != 0 {
		t.Errorf("%s × %s + %[1]s is not %[3]v", a, b, &s)
	}
}

func TestArithmeticIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() string {
		return fmt.Sprintf("%s%d.%02de%d", []string{"", "+", "-", "0"}[random.IntN(4)], random.IntN(12), random.IntN(3)*5, random.IntN(5)-2)
	}
	for range 5000 {
		agreesWithRationals(t, number(), number())
	}
}

func FuzzAmountsAndTimes(f *testing.F) {
	f.Add("60.000000000000000001", "6e1")
	f.Add("1e999999999", "-.0")
	f.Add("2026-W01-4T10:00+02", "5.")
	f.Fuzz(func(t *testing.T, a, b string) {
		agreesWithRationals(t, a, b)
		parseTime(a)
	})
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-01-01", "20260101", "2026-001", "2026-W01-4", "2026-01-01T00", "2026-01-01 00:00", "2026-01-01t00:00:00,0z",
		"20260101T020000+0200", "2025-12-31T19:00:00.000-05:00", "2026-01-01T01:00+01",
	} {
		if got, ok := parseTime(text); !ok || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "01/02/2026", "2026-02-30", "2026-01-01T", "2025-W53-1", "2026-W01-8", "tomorrow"} {
		if got, ok := parseTime(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
