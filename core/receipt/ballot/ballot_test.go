package ballot_test

import (
	"encoding/json"
	"fmt"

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
