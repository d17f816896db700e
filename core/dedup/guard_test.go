package dedup

import "testing"

func TestPunctuationThatChangesMeaning(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		merged bool
	}{
		{"balance -$500", "balance $500", false},
		{"balance –€500", "balance €500", false},
		{"delta -.5", "delta .5", false},
		{"if !ready stop", "if ready stop", false},
		{"!(a or b)", "(a or b)", false},
		{"port it to C#", "port it to C", false},
		{"Done!! Next step!", "done, next step", true},
		{"# Well-known title", "well known title", true},
	} {
		result, err := Dedup([]string{c.a, c.b}, Defaults())
		if err != nil {
			t.Fatal(err)
		}
		if merged := len(result.Kept) == 1; merged != c.merged {
			t.Errorf("%q and %q: merged is %v", c.a, c.b, merged)
		}
	}
}
