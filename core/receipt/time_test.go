package receipt_test

import (
	"testing"

	"github.com/arcaeon-go/arcaeon/core/receipt"
)

func TestParseTime(t *testing.T) {
	const moment = "2026-01-31T09:30:00Z"
	for text, want := range map[string]string{
		moment: moment, "2026-01-31 10:30+01:00": moment, "2026-01-31t09:30:00.25z": moment,
		"2026-01-31 9:30:00 UTC": moment, "2026-01-31 04:30:00 -0500": moment,
		"2026-01-31": "", "2026-01-31 09:30:00": "", "01/02/2026 09:30Z": "", "46053.4": "", "2026-02-30T09:30:00Z": "",
	} {
		if got, err := receipt.ParseTime(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
