package canon

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
)

// skipDigits returns the offset of the first byte at or after i that is no digit.
func skipDigits(src []byte, i int) int {
	for ; ; i += 8 {
		w := word(src, i) ^ eachByte*'0'
		if other := (w + eachByte*0x76 | w) & highBits; other != 0 {
			return i + bits.TrailingZeros64(other)>>3
		}
	}
}

func (d *Doc) number(start int) (int, difference) {
	src := d.src
	first := start + minus(src[start])
	point := skipDigits(src, first)
	switch {
	case point == first && src[first] == 'I':
		d.flaws |= NonFinite
		return d.literal(first, "Infinity"), 0
	case point == first:
		return failAt(first), 0
	case src[first] == '0' && point > first+1:
		return failAt(first + 1), 0
	}

	end := point
	if src[end] == '.' {
		if end = skipDigits(src, point+1); end == point+1 {
			return failAt(end), 0
		}
	}
	switch {
	case src[end]|0x20 == 'e':
		exponent := end + 1
		if src[exponent] == '+' || src[exponent] == '-' {
			exponent++
		}
		if end = skipDigits(src, exponent); end == exponent {
			return failAt(end), 0
		}
	case end == point && src[first] == '0' && first > start:
		return end, spelling // -0
	case end == point || plainIsCanonical(src, first, point, end):
		return end, 0
	}
	return end, d.checkFloat(start, end)
}

// minus is 1 for a minus sign and otherwise 0. Signs are unpredictable, so the
// scanner does not branch on them.
func minus(c byte) int {
	if c == '-' {
		return 1
	}
	return 0
}

// checkFloat compares a float with its canonical form.
func (d *Doc) checkFloat(start, end int) difference {
	text := d.src[start:end]
	var buffer [32]byte
	respelled, flaws := appendFloat(buffer[:0], text)
	if flaws&LossyNumber != 0 && d.flaws&LossyNumber == 0 {
		d.lossy = [2]int{start, end}
	}
	d.flaws |= flaws
	if bytes.Equal(respelled, text) {
		return 0
	}
	return spelling
}

// A decimal is the number 0.digits × 10^point. Its digits neither start nor end
// with 0, so equal numbers have equal decimals.
type decimal struct {
	digits []byte
	point  int64
}

// readDecimal reads a valid JSON number that has no sign, into buffer.
func readDecimal(buffer, text []byte) decimal {
	// No float64 depends on a digit past this many, except on whether there is one.
	const decisive = 780
	digits, point, fraction := buffer, int64(0), false
	for i, c := range text {
		if c|0x20 == 'e' {
			point += readExponent(text[i+1:])
			break
		}
		if c == '.' {
			fraction = true
			continue
		}
		if !fraction {
			point++
		}
		switch {
		case c == '0' && len(digits) == 0:
			point--
		case len(digits) < decisive || len(digits) == decisive && c != '0':
			digits = append(digits, c)
		}
	}
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if len(digits) == 0 {
		point = 0
	}
	return decimal{digits, point}
}

// readExponent saturates at a size that no count of digits can offset.
func readExponent(text []byte) (e int64) {
	for _, c := range text {
		if c >= '0' {
			e = min(e*10+int64(c-'0'), 2*MaxSize)
		}
	}
	if text[0] == '-' {
		return -e
	}
	return e
}

// appendFloat appends the canonical form of a valid JSON number, read as a float.
func appendFloat(dst, text []byte) ([]byte, Flaws) {
	if text[0] == '-' {
		dst, text = append(dst, '-'), text[1:]
	}
	var buffers [3][32]byte
	given := readDecimal(buffers[0][:0], text)
	if len(given.digits) <= exactDigits && -300 < given.point && given.point < 300 {
		return given.append(dst), 0
	}

	// strconv gets the reduced form, as it misreads very long ones.
	reduced := append(append(append(buffers[1][:0], "0."...), given.digits...), 'e')
	f, _ := strconv.ParseFloat(string(strconv.AppendInt(reduced, given.point, 10)), 64)
	if math.IsInf(f, 0) {
		return append(dst, "Infinity"...), NonFinite | InexactNumber | LossyNumber
	}
	nearest := readDecimal(buffers[2][:0], strconv.AppendFloat(buffers[1][:0], f, 'e', -1, 64))
	var flaws Flaws
	if nearest.point != given.point || !bytes.Equal(nearest.digits, given.digits) {
		flaws = InexactNumber
		if f == 0 || len(given.digits) > 17 {
			flaws |= LossyNumber
		}
	}
	return nearest.append(dst), flaws
}

// append lays the number out as CPython's repr does.
func (n decimal) append(dst []byte) []byte {
	const zeros = "0000000000000000"
	digits, point := n.digits, int(n.point)
	switch {
	case len(digits) == 0:
		return append(dst, "0.0"...)
	case point < -3 || point > 16:
		dst = append(dst, digits[0])
		if len(digits) > 1 {
			dst = append(append(dst, '.'), digits[1:]...)
		}
		exponent, sign := point-1, byte('+')
		if exponent < 0 {
			exponent, sign = -exponent, '-'
		}
		dst = append(dst, 'e', sign)
		if exponent < 10 {
			dst = append(dst, '0')
		}
		return strconv.AppendInt(dst, int64(exponent), 10)
	case point <= 0:
		return append(append(append(dst, "0."...), zeros[:-point]...), digits...)
	case point >= len(digits):
		return append(append(append(dst, digits...), zeros[:point-len(digits)]...), ".0"...)
	}
	return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
}
