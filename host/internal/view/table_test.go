package view

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// Rows after the sample must stay under a header that fits them, and lose nothing.
func TestRowsThatTheSampleDidNotForesee(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, 0)
	long := strings.Repeat("x", 2*maxCell)
	rows := append(strings.Split(strings.Repeat(`{"tool": "a", "n": "1"}|`, sampleLines), "|")[:sampleLines],
		`{"tool": "a_longer_name", "n": "2"}`, fmt.Sprintf(`{"tool": %q, "n": "3", "new": ""}`, long))
	for i, row := range rows {
		n := int64(i + 1)
		if err := table.Print(&ledger.Line{Number: n, Row: n, Text: []byte(row), Status: ledger.Intact}); err != nil {
			t.Fatal(err)
		}
	}
	if err := table.Flush(false); err != nil {
		t.Fatal(err)
	}
	want := "1000     ok        a     1\n" +
		"LINE     CHECK     TOOL           N  DETAILS\n" +
		"1001     ok        a_longer_name  2\n" +
		"1002     ok        xxxxxxxxxxxx…  3  tool=" + long + " new=\"\"\n"
	if got := out.String(); !strings.HasSuffix(got, want) {
		t.Errorf("it ends:\n%swant:\n%s", got[len(got)-len(want):], want)
	}
}
