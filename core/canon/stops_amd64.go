//go:build !purego

package canon

import "golang.org/x/sys/cpu"

func markStops(stops, text []byte) (validUTF8 bool) {
	if !cpu.X86.HasAVX2 {
		return markStopsPortable(stops, text)
	}
	_ = stops[len(text)/8-1]
	return markStopsAVX2(&stops[0], &text[0], len(text), &vectors)
}

// markStopsAVX2 does what markStopsPortable does, 64 bytes at a time and with
// no branch on the data.
//
//go:noescape
func markStopsAVX2(stops, text *byte, size int, v *vectorTable) (validUTF8 bool)

// vectorTable holds the constants of the assembly. The look-up tables are
// indexed by a nibble, and stand twice: once for each 16-byte lane.
type vectorTable struct {
	quote, backslash, lastControl, nibble, highBit, third, fourth [32]byte

	// A byte is in shortEscapes if its two nibbles' entries share a bit.
	escapeHigh, escapeLow [32]byte
	// Two bytes in a row break a rule of UTF-8 if the entries for both nibbles
	// of the first and the high nibble of the second share a bit.
	firstHigh, firstLow, secondHigh [32]byte
}

// utf8Rules are the pairs of bytes that UTF-8 forbids, as sets of nibbles. The
// method is that of Keiser and Lemire, "Validating UTF-8 In Less Than One
// Instruction Per Byte".
var utf8Rules = [8]struct{ firstHigh, firstLow, secondHigh uint16 }{
	{0xf000, 0xffff, 0xf0ff},     // a lead byte, then no continuation
	{0x00ff, 0xffff, 0x0f00},     // ASCII, then a continuation
	{1 << 0xc, 0x0003, 0x0f00},   // two bytes where one would do
	{1 << 0xe, 1 << 0x0, 0x0300}, // three where two would do
	{1 << 0xe, 1 << 0xd, 0x0c00}, // a surrogate
	{1 << 0xf, 0xfff0, 0x0e00},   // past U+10FFFF
	{1 << 0xf, 0xffe1, 1 << 0x8}, // four where three would do, or past U+10FFFF
	{0x0f00, 0xffff, 0x0f00},     // two continuations: required after a long lead, else forbidden
}

var vectors = func() (v vectorTable) {
	for i := range 32 {
		v.quote[i], v.backslash[i], v.lastControl[i] = '"', '\\', 0x1f
		v.nibble[i], v.highBit[i] = 0x0f, 0x80
		// Subtracting these leaves the high bit of a 3- or 4-byte lead set.
		v.third[i], v.fourth[i] = 0xe0-0x80, 0xf0-0x80

		nibble := byte(i % 16)
		for bit, c := range []byte(shortEscapes) {
			if c>>4 == nibble {
				v.escapeHigh[i] |= 1 << bit
			}
			if c&0xf == nibble {
				v.escapeLow[i] |= 1 << bit
			}
		}
		for bit, rule := range utf8Rules {
			v.firstHigh[i] |= byte(rule.firstHigh>>nibble&1) << bit
			v.firstLow[i] |= byte(rule.firstLow>>nibble&1) << bit
			v.secondHigh[i] |= byte(rule.secondHigh>>nibble&1) << bit
		}
	}
	return v
}()
