package sdk

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// An Outcome is how a verb ended. The host turns it into the exit code. Any
// value but these, the zero one included, counts as CouldNotLook.
type Outcome string

// The outcomes. Give a passing one only for what was really checked.
const (
	Done     Outcome = "DONE" // exit 0: an action was carried out
	Verified Outcome = "VERIFIED"
	Matched  Outcome = "MATCHED"
	Compared Outcome = "COMPARED"

	Broken  Outcome = "BROKEN" // exit 1: a bad finding
	Missing Outcome = "MISSING"
	Altered Outcome = "ALTERED"

	CouldNotLook Outcome = "COULD NOT LOOK" // exit 3: the check is incomplete
)

// A UsageError is a fault in what the user asked for. It gives exit 2.
type UsageError = wire.UsageError

// Usagef returns a [*UsageError]. Say what is wrong, and how to put it right.
func Usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

// Forwarded is the error with which [Forward] ends a verb.
type Forwarded = wire.Forwarded

// Forward ends a verb by having the host run "arcaeon args..." in its place,
// on the real standard streams and at full speed. Do not read Stdin first.
//
//	return sdk.Forward("verify", "--strict", c.Args[0])
func Forward(args ...string) (Outcome, error) { return CouldNotLook, &Forwarded{Args: args} }
