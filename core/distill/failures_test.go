package distill

import "testing"

func TestEveryErrorWordIsFound(t *testing.T) {
	for _, word := range errorWords {
		for text, want := range map[string]bool{word: true, "it was a" + word + " today": true, word[:3]: false, "no " + word: false} {
			if got := reportsError([]byte(text)); got != want {
				t.Errorf("%q: got %v", text, got)
			}
		}
	}
}
