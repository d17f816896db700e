package quote_test

import (
	"testing"

	"github.com/arcaeon-go/arcaeon/core/quote"
)

func TestCell(t *testing.T) {
	for text, want := range map[string]string{
		"acme": "acme", "-5": "-5", "=1+1": "'=1+1", "\t@x": "' @x", "a;+b": "a;'+b", "\x1b[2J\u009b": " [2J ", "＝1": "'＝1",
	} {
		if got := quote.Cell(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
