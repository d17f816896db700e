package canon

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// markStopsPortable sets a bit in stops for each byte of text at which the scan
// of a string has to stop and look: an unescaped quote, a control character,
// or the second character of any escape but the short canonical ones. A string
// whose first stop is a quote is therefore valid and canonical. It also reports
// whether text is UTF-8.
//
// The length of text is a multiple of 64, and its last byte is zero.
func markStopsPortable(stops, text []byte) (validUTF8 bool) {
	var all uint64
	escaped := -1 // the offset of the last escaped byte
	for block := 0; block < len(text); block += 64 {
		var marks, slashes uint64
		for i := 0; i < 64; i += 8 {
			w := word(text, block+i)
			all |= w
			marks |= gather(zeroBytes(w^eachByte*'"')|zeroBytes(w&(eachByte*0xe0))) << i
			slashes |= gather(zeroBytes(w^eachByte*'\\')) << i
		}
		for {
			if at := escaped - block; at >= 0 && at < 64 {
				slashes &^= 1 << at
				marks &^= 1 << at
				if strings.IndexByte(shortEscapes, text[escaped]) < 0 {
					marks |= 1 << at
				}
			}
			if slashes == 0 {
				break
			}
			escaped = block + bits.TrailingZeros64(slashes) + 1
			slashes &= slashes - 1
		}
		binary.LittleEndian.PutUint64(stops[block/8:], marks)
	}
	return all&highBits == 0 || utf8.Valid(text)
}

// zeroBytes sets the high bit of exactly those bytes of w that are zero.
func zeroBytes(w uint64) uint64 { return ^(w&^highBits + eachByte*0x7f | w) & highBits }

// gather packs the high bits of eight bytes into one byte.
func gather(high uint64) uint64 { return high * 0x0002040810204081 >> 56 }
