package canon

import (
	"math"
	"math/bits"
)

// exactDigits is how many significant digits always survive a trip through a
// normal float64. A decimal with no more is the shortest form of its float.
const exactDigits = 15

// plainIsCanonical reports whether src[first:end], a float with no sign or
// exponent, is certainly canonical. Most floats in a ledger are, and showing it
// costs far less than parsing and printing them. False means "not shown".
func plainIsCanonical(src []byte, first, point, end int) bool {
	places := end - point - 1
	if src[end-1] == '0' {
		return places == 1 && point-first <= exactDigits
	}
	digits := end - first - 1
	if src[first] == '0' {
		zeros := bits.TrailingZeros64(word(src, point+1)^eachByte*'0') >> 3
		if zeros > 3 {
			return false
		}
		digits = places - zeros
	}
	if digits <= exactDigits {
		return true
	}
	return digits <= 17 && isShortest(readDigits(src, point+1, end, readDigits(src, first, point, 0)), places)
}

// readDigits appends the digits src[i:end] to n.
func readDigits(src []byte, i, end int, n uint64) uint64 {
	for ; i < end; i += 8 {
		count := min(end-i, 8)
		w := word(src, i) << (uint(64-8*count) & 63) & (eachByte * 0x0f)
		w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
		w = (w*100 + w>>16) & 0x0000ffff0000ffff
		n = n*powersOf5[count]<<count + (w*10000+w>>32)&0xffffffff
	}
	return n
}

var powersOf5 = func() (p [21]uint64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 5 * p[i-1]
	}
	return p
}()

// isShortest reports whether the decimal n/10^places is certainly the shortest
// that reads back as its float64, and the closest of that length. n has 16 or
// 17 digits and does not end in 0, and places is from 1 to 20.
//
// The float is m/2^shift. Multiplied by 10^places × 2^(shift-places), all that
// matters is an integer: the float is m × 5^places, floats lie 5^places apart,
// and decimals of this length lie 2^(shift-places) apart. Ties and other edges
// are left to strconv.
func isShortest(n uint64, places int) bool {
	gap := int64(powersOf5[places])
	estimate := math.Float64bits(float64(int64(n)) / float64(gap)) // within 2 floats
	m := int64(estimate&(1<<52-1) | 1<<52)
	scale := 1075 - int(estimate>>52) // shift - places
	if m < 1<<52+8 || m > 1<<53-8 || scale < 0 || scale > 56 {
		return false // near a power of two the gap changes
	}
	step := int64(1) << scale

	// Both products overflow, but their difference is small, so it comes out
	// right. Then move to the nearest float: off is how far n lies above it.
	off := int64(n)<<scale - m*gap
	off -= gap * int64(math.RoundToEven(float64(off)/float64(gap)))
	readsBack := 2*abs(off) < gap
	closest := 2*abs(off) < step

	// The decimals of one digit fewer on either side must not read back.
	below := off - int64(n%10)*step
	above := below + 10*step
	return readsBack && closest && -2*below > gap && 2*above > gap
}

func abs(n int64) int64 { return max(n, -n) }
