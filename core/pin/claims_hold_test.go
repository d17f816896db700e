package pin

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAListKeepsItsSoundPins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pins")
	text := `{"rows": 2, "chain": "a", "side": "buyer", "as_of": "1", "received_at": "2"}` + "\r\n\r\n" +
		`{"rows": 2, "chain": "a", "side": "tool"}` + "\n" + `{"rows": 3, "chain": "b", "as_of": "3"}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c := ReadClaimsOf(path, "buyer", "seller")
	want := []Claim{{Rows: 2, Chain: "a", Side: "buyer", At: "2"}, {Rows: 3, Chain: "b", At: "3"}}
	if c.Gap == nil || len(c.Pins) != 0 || !slices.Equal(c.Sound, want) {
		t.Errorf("got %+v", c)
	}
}

func TestNarrow(t *testing.T) {
	for _, c := range []struct{ fits, want []Fit }{
		{[]Fit{Unchecked, Agrees}, []Fit{Agrees}},
		{[]Fit{Short, Unchecked}, []Fit{Unchecked}},
		{[]Fit{Short, HeadDiffers}, []Fit{Short, HeadDiffers}},
	} {
		if got := Narrow(c.fits, func(f Fit) Fit { return f }); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v", c.fits, got)
		}
	}
}
