package canon

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkStops holds markStops, which is assembly where there is AVX2, and
// markStopsPortable against a scan of one byte at a time.
func checkStops(t *testing.T, text string) {
	padded := make([]byte, len(text)&^63+64)
	copy(padded, text)
	want, escaped := make([]byte, len(padded)/8), false
	for i, c := range padded {
		if escaped && !strings.ContainsRune(`"\bfnrt`, rune(c)) || !escaped && (c == '"' || c < ' ') {
			want[i/8] |= 1 << (i % 8)
		}
		escaped = !escaped && c == '\\'
	}
	for i, mark := range []func(stops, text []byte) bool{markStops, markStopsPortable} {
		got := bytes.Repeat([]byte{0xa5}, len(want))
		if valid := mark(got, padded); valid != utf8.ValidString(text) || !bytes.Equal(got, want) {
			t.Fatalf("%q, portable %v: valid %v, stops\n%08b, want\n%08b", text, i == 1, valid, got, want)
		}
	}
}

func TestStopsForEveryByte(t *testing.T) {
	for c := range 256 {
		for _, at := range []int{0, 15, 31, 62, 63} {
			checkStops(t, strings.Repeat("x", at)+string([]byte{byte(c), '"'}))
			checkStops(t, strings.Repeat("x", at)+string([]byte{'\\', byte(c), '"'}))
		}
	}
}

func TestStopsAfterBackslashRuns(t *testing.T) {
	for at := range 66 {
		for _, run := range []int{1, 2, 3, 4, 5, 31, 32, 33, 63, 64, 65, 66, 127, 128, 129} {
			for _, next := range []string{``, `"`, `u\"`} {
				checkStops(t, strings.Repeat("x", at)+strings.Repeat(`\`, run)+next)
			}
		}
	}
}

func TestUTF8AcrossVectorBoundaries(t *testing.T) {
	// Both sides of every edge in UTF-8's table of valid sequences.
	leads := []byte{0x7f, 0x80, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1, 0xf3, 0xf4, 0xf5, 0xf8, 0xff}
	seconds := []byte{0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc2}
	rests := []string{"", "x", "\x80", "\xbfx", "\x80\xbf", "\x80\x80\x80", "\x80\xc2\x80"}
	for _, at := range []int{0, 13, 14, 15, 29, 30, 31, 60, 61, 62, 63, 64} {
		for _, lead := range leads {
			start := strings.Repeat("x", at) + string([]byte{lead})
			checkStops(t, start)
			for _, second := range seconds {
				for _, rest := range rests {
					checkStops(t, start+string([]byte{second})+rest)
				}
			}
		}
	}
}

func TestStopsOnRandomText(t *testing.T) {
	g := newGenerator(8)
	for range 1000 {
		var text strings.Builder
		for range g.IntN(150) {
			text.WriteString(g.pick(`\`, `\`, `\`, `"`, "n", "u", "x", "\n", "é", "語", "😀"))
		}
		checkStops(t, text.String())
		checkStops(t, g.damage(text.String()))
	}
}

func FuzzMarkStops(f *testing.F) {
	f.Add(strings.Repeat(`\\\"é語😀`, 12))
	f.Add(strings.Repeat("x", 62) + "\xf4\x90\x80\x80")
	f.Fuzz(checkStops)
}
