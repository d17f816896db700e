package ledger

import (
	"strings"
	"testing"
)

// A hasher that misread the library's state would still be right, only slow.
// So the input is spoiled after start, and the fall-back cannot help.
func TestHasherMatchesWithoutFallingBack(t *testing.T) {
	var h hasher
	for size := 300; size > 0; size-- {
		input := strings.Repeat("x", size)
		h.input = append(h.input[:0], input...)
		h.start()
		if string(h.input) != input {
			t.Fatalf("start changed an input of %d bytes", size)
		}
		if h.input[0]++; !h.matches([]byte(hexSum(input)[:32])) {
			t.Fatalf("no match for %d bytes", size)
		}
	}
}

func TestHasherRejectsEveryOtherChain(t *testing.T) {
	chain := hexSum("input")[:32]
	wrong := []string{"", chain[:31], chain + "0", strings.ToUpper(chain)}
	for i := range chain {
		wrong = append(wrong, chain[:i]+string(chain[i]^1)+chain[i+1:])
	}
	h := hasher{input: []byte("input")}
	for _, stated := range append(wrong, chain) {
		if h.start(); h.matches([]byte(stated)) != (stated == chain) {
			t.Errorf("wrong answer for %q; the chain is %q", stated, chain)
		}
	}
}
