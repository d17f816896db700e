// Package verb defines the one shape that every verb has. Dispatch, help and
// completion are all derived from it.
package verb

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Version is the version of Arcaeon.
const Version = "0.11.0"

// A Family is a heading in help.
type Family string

// The families, in the order of help.
const (
	Record  Family = "Record"
	Prove   Family = "Prove"
	Save    Family = "Save"
	Plugins Family = "From plugins"
	Tools   Family = "Set up and try"
)

// A Verb is one subcommand.
type Verb struct {
	Name     string
	Family   Family
	Summary  string   // one line, for the list of verbs
	Usage    []string // each form, after "arcaeon NAME"
	Help     string
	Examples []string

	// Complete returns what completion offers after args. If nil, that is files.
	Complete func(args []string) (words []string, files bool)
	// RawArgs passes flags on as arguments, --help and --version included.
	RawArgs bool

	// Handovers are subcommands that take the rest of the command line unparsed.
	Handovers map[string]Run

	// Wraps makes the first argument that is no flag start another program's
	// command line, whose flags are its own.
	Wraps bool

	// FailsWithOne makes every failure exit 1, unless the verb gives an Exit. It
	// is for a verb whose caller reads 2 and 3 as orders.
	FailsWithOne bool

	VersionLine string // what --version prints, if not the usual
	Absent      bool   // it stands in for the verb of a plugin that is not installed
	Hidden      bool   // another verb or a command forwards to it, so no list shows it

	// Setup declares the verb's flags, and returns what runs once they are parsed.
	Setup func(flags *pflag.FlagSet) Run
}

// Words returns a [Verb.Complete] that offers these words or, if words is nil, files.
func Words(words []string) func([]string) ([]string, bool) {
	return func([]string) ([]string, bool) { return words, words == nil }
}

// Run carries out a verb. The host prints any error, and takes the exit code
// from it: 2 for a [UsageError], 1 for a [verdict.Refusal], and otherwise 3.
type Run func(env *Env, args []string) (Outcome, error)

// An Outcome is how a verb ended. Its zero value is COULD NOT LOOK.
type Outcome struct {
	Verdict verdict.Verdict
	// Done is set in place of Verdict by a verb that acts instead of checking.
	Done bool
	// Exit is set in place of both if the code is that of another command.
	Exit *int
	// Case is set, with or without an error, if --legacy-exit knows this ending.
	Case Case
}

// Done is the outcome of an action that was carried out.
var Done = Outcome{Done: true}

// A Case is an ending for which the old packages had another exit code.
type Case string

// The cases.
const (
	RowNotObject     Case = "the row is not a JSON object"
	Incomplete       Case = "the check is incomplete"
	LedgerUnreadable Case = "the ledger is absent or unreadable"
	NotReproduced    Case = "the grade is not reproduced, or an input is unreadable"
	ChainBroken      Case = "the chain is broken"
	NotConnected     Case = "the server could not be reached"
	Unsealed         Case = "the scan was not sealed"
	NotVerified      Case = "a receipt does not verify"
	NoLedger         Case = "the receipt agrees with itself, but no ledger was named or found"
	Unwitnessed      Case = "the receipt was issued without its hosted pin or its anchor"
	Flagged          Case = "a citation is flagged"
	ReceiptError     Case = "an error stopped the receipt verb"
	BadArguments     Case = "an argument is missing, or the subcommand is unknown"
)

// A UsageError is a fault in what the user asked for.
type UsageError struct {
	Message string
	// Syntax is true if the command line itself is wrong, so that usage helps.
	Syntax bool
}

func (e *UsageError) Error() string { return e.Message }

// Usagef reports a command line that is wrong.
func Usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...), Syntax: true}
}

// BadInput reports input that cannot be used, on a command line that is right.
func BadInput(err error) error { return &UsageError{Message: err.Error()} }
