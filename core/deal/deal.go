// Package deal records a purchase on two ledgers, and lines them up in a dispute.
//
// Buyer and seller each write the steps to their own ledger, a tape. One party
// can rewrite its own tape but not the other's, so changed terms or a dropped
// payment show when [Check] compares the two. Only a row's "shared" object is
// compared; its other keys are the writer's own. Nothing here moves money or
// uses the network.
//
// Amounts and times are kept as the strings that were given. Where they are
// compared, the arithmetic is decimal and exact.
package deal

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

// A Party is one side of a deal. As JSON, the empty one is null.
type Party string

// The parties.
const (
	Buyer  Party = "buyer"
	Seller Party = "seller"
)

// MarshalJSON returns the party's name, or null.
func (p Party) MarshalJSON() ([]byte, error) { return json.Marshal(orNull(string(p))) }

func (p Party) validate() error {
	if p != Buyer && p != Seller {
		return refuse("the party must be buyer or seller, not %q", string(p))
	}
	return nil
}

// A Step is a kind of row.
type Step string

// The steps.
const (
	StepMandate Step = "mandate"
	StepCommit  Step = "commit"
	StepPay     Step = "pay"
	StepShip    Step = "ship"
	StepDeliver Step = "deliver"
	StepCancel  Step = "cancel"
	StepDispute Step = "dispute"
)

// steps are in the order of findings.
var steps = []Step{StepMandate, StepCommit, StepPay, StepShip, StepDeliver, StepCancel, StepDispute}

// kindPrefix and the step make a row's "kind".
const kindPrefix = "deal."

// NewID returns a random deal id.
func NewID() string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // never fails
	return "d-" + hex.EncodeToString(random[:])
}

// ValidateID refuses an id that no deal can have.
func ValidateID(id string) error {
	if strings.TrimSpace(id) == "" {
		return refuse("the deal id is blank")
	}
	return nil
}

// An InputError reports a request that was refused. Nothing was written.
type InputError string

func (e InputError) Error() string { return string(e) }

func refuse(format string, args ...any) error { return InputError(fmt.Sprintf(format, args...)) }

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
