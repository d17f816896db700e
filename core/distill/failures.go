package distill

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// errorWords has at most 16 words, each of 4 bytes or more: see [likelyErrorWords].
var errorWords = [...]string{"error", "fail", "fatal", "panic", "exception", "traceback", "critical", "denied",
	"refused", "timed out", "abort", "segfault", "killed", "severe", "err!"}

// mismatches has, for each byte, a lane of 16 bits for each of the first four places
// in a word. A bit is set if that error word has another byte there.
var mismatches = func() (table [256]uint64) {
	for c := range table {
		table[c] = math.MaxUint64
	}
	for w, word := range errorWords {
		for place, c := range []byte(word[:4]) {
			table[c] &^= 1 << (16*place + w)
		}
	}
	return table
}()

// likelyErrorWords returns a bit for each error word whose first four bytes are in
// text. It looks for them all in one pass, by the shift-or method.
func likelyErrorWords(text []byte) uint16 {
	state, never := uint64(math.MaxUint64), uint64(math.MaxUint64)
	for _, c := range text {
		state = state<<16 | mismatches[c]
		never &= state
	}
	return ^uint16(never >> 48)
}

// reportsError reports whether folded text has an error word that means one.
func reportsError(text []byte) bool {
	for likely := likelyErrorWords(text); likely != 0; likely &= likely - 1 {
		if occurs(text, []byte(errorWords[bits.TrailingZeros16(likely)]), meansError) {
			return true
		}
	}
	return false
}

// meansError passes over a word that only says that there was none, as in
// "error": null, failed=0 and 0 errors.
func meansError(before, after []byte) bool {
	if s := " " + string(before[max(len(before)-4, 0):]); strings.HasSuffix(s, " 0 ") || strings.HasSuffix(s, " no ") {
		return false
	}
	after = bytes.TrimLeft(after[:min(len(after), 40)], `abcdefghijklmnopqrstuvwxyz_"`)
	if len(after) == 0 || after[0] != ':' && after[0] != '=' {
		return true
	}
	value := bytes.TrimLeft(after[1:], " ")
	if len(value) > 0 && (value[0] == '[' || value[0] == '{') { // its inside may start on the next line
		return !bytes.HasPrefix(bytes.TrimLeft(value[1:], jsonSpace), []byte{closer(value[0])})
	}
	if end := bytes.IndexAny(value, ",;\r\n"); end >= 0 {
		value = value[:end]
	}
	if after[0] == '=' {
		value, _, _ = bytes.Cut(value, []byte(" "))
	}
	return !slices.Contains([]string{"null", "nil", "none", "false", "0", `""`}, string(bytes.TrimRight(value, " }]")))
}
