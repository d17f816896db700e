package canon

import (
	"flag"
	"math"
	"strconv"
	"strings"
	"testing"
)

var floatRounds = flag.Int("floats", 3000, "how many random floats TestShortCutIsNeverWrong tries")

// checkPlain fails if plainIsCanonical accepts a text that strconv would spell
// otherwise, and returns its answer.
func checkPlain(t *testing.T, text string) bool {
	var src [128]byte
	copy(src[:], text)
	if !plainIsCanonical(src[:], 0, strings.IndexByte(text, '.'), len(text)) {
		return false
	}
	if f, _ := strconv.ParseFloat(text, 64); refRepr(f) != text {
		t.Fatalf("%s was taken as canonical, but that is %s", text, refRepr(f))
	}
	return true
}

// plain spells n/10^places.
func plain(n uint64, places int) string {
	digits := strconv.FormatUint(n, 10)
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}

// checkAround tries the decimals of 15 to 18 digits that lie nearest to f.
func checkAround(t *testing.T, f float64) {
	for digits := 15; digits <= 18; digits++ {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', digits-1, 64), "e")
		n, _ := strconv.ParseUint(mantissa[:1]+mantissa[2:], 10, 64)
		e, _ := strconv.Atoi(exponent)
		for near := n - 3; near <= n+3 && e < digits-1; near++ {
			checkPlain(t, plain(near, digits-1-e))
		}
	}
}

func TestShortCutIsNeverWrong(t *testing.T) {
	g := newGenerator(9)
	for range *floatRounds {
		checkAround(t, math.Pow(10, g.Float64()*22-5))
		// Few bits give floats that lie exactly between two decimals.
		checkAround(t, math.Ldexp(float64(1+g.Uint64N(1<<(1+g.IntN(53)))), -g.IntN(40)))
	}
}

func TestShortCutNearPowers(t *testing.T) {
	around := func(power float64) {
		for step := range uint64(33) {
			checkAround(t, math.Float64frombits(math.Float64bits(power)+step-16))
		}
	}
	for e := -16; e <= 56; e++ {
		around(math.Ldexp(1, e))
	}
	for e := -5; e <= 17; e++ {
		around(math.Pow10(e))
	}
}

func TestShortCutAcceptsMostCanonicalFloats(t *testing.T) {
	const tries = 2000
	g, accepted := newGenerator(10), 0
	for range tries {
		if checkPlain(t, refRepr(math.Pow(10, g.Float64()*12-4))) {
			accepted++
		}
	}
	if accepted < tries*99/100 {
		t.Errorf("only %d of %d were accepted", accepted, tries)
	}
}

func FuzzShortCut(f *testing.F) {
	f.Add(uint64(30000000000000004), uint8(16))
	f.Add(uint64(90071992547409930), uint8(0))
	f.Fuzz(func(t *testing.T, n uint64, places uint8) { checkPlain(t, plain(n%1e18, 1+int(places%24))) })
}
