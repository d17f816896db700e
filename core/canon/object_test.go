package canon_test

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func TestParseObjectRefusesOnlyWhatItIsToldTo(t *testing.T) {
	if v, err := canon.ParseObject([]byte(`{"a": "x", "n": NaN}`), canon.DuplicateKey); err != nil || v.Get("a").Text() != "x" {
		t.Errorf("got %s, %v", v.Raw(), err)
	}
	for text, want := range map[string]string{
		`[]`:               "not a JSON object",
		`{"a": 1`:          "ends before",
		`{"a": 1, "a": 2}`: "duplicate key",
	} {
		if _, err := canon.ParseObject([]byte(text), canon.DuplicateKey); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
