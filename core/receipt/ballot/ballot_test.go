package ballot_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/receipt/ballot"
)

func ExampleBallot_Body() {
	b := ballot.Ballot{Result: []byte(`{"score": 70}`), Trainee: "T-01", Scenario: "drill"}
	body, err := b.Body() // for a receipt.Order
	if err != nil {
		panic(err)
	}
	subject, _ := json.Marshal(body.Subject)
	fmt.Println(body.Kind, string(subject))
	// Output: ballot {"trainee":"T-01","scenario":"drill","grader":"(unspecified)"}
}

func TestParseTime(t *testing.T) {
	const moment = "2026-01-31T09:30:00Z"
	for text, want := range map[string]string{
		moment: moment, "2026-01-31 10:30+01:00": moment, "2026-01-31t09:30:00.25z": moment,
		"2026-01-31 9:30:00 UTC": moment, "2026-01-31 04:30:00 -0500": moment,
		"2026-01-31": "", "2026-01-31 09:30:00": "", "01/02/2026 09:30Z": "", "46053.4": "", "2026-02-30T09:30:00Z": "",
	} {
		if got, err := ballot.ParseTime(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
