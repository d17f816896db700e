package distill

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A wide object is sorted by radix and in parts, and must hash as canon has it.
func TestWideObjectsHashInKeyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, key := range map[string]func(i int) string{
		"counted":         func(i int) string { return fmt.Sprint("key_", i) },
		"random":          func(int) string { return fmt.Sprintf("%x", rng.Uint64()>>rng.IntN(64)) },
		"long like heads": func(i int) string { return fmt.Sprint(i%3, "/some/long/folder/", rng.IntN(9000)) },
		"many levels":     func(int) string { return strings.Repeat("folder0/", rng.IntN(9)) + strings.Repeat("x", rng.IntN(40)) },
		"escaped":         func(i int) string { return fmt.Sprintf(`\u%04x%s`, rng.IntN(3000), strings.Repeat(`\u0000`, i%9)) },
	} {
		text := []byte(`{"": 0`)
		for i := range 40_000 {
			text = fmt.Appendf(text, `, "%s" : %d`, key(i), i)
		}
		text = append(text, '}')
		doc, err := canon.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		doc.DropRepeats()
		want := canon.DigestCanonical(canon.Form{Compact: true}.Append(nil, doc.Root()))
		if got, err := Distill(text, Options{Budget: 50, Fill: true}); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got.Receipt.Full.Digest != want || !json.Valid(got.Content) {
			t.Errorf("%s: the digest is %s, want %s; content %s", name, got.Receipt.Full.Digest, want, got.Content)
		}
	}
}
