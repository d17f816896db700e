// Package verdict holds the words that a check can end with, their exit codes,
// and the reasons why a check could not be finished.
//
// Zero values never pass: an unset [Verdict] and an empty [Counts] are both
// COULD NOT LOOK.
package verdict

// A Verdict is the outcome of a check.
type Verdict uint8

const (
	// CouldNotLook means that no fault was found, but the check is incomplete.
	CouldNotLook Verdict = iota
	// Verified means that every row was checked and links to the one before.
	// It says nothing about rows cut from the end.
	Verified
	// Matched means that two records agree, which does not make them true.
	Matched
	// Compared means that two sets of readings were lined up.
	Compared
	// Broken means that a row does not fit the chain, or the ledger its pin.
	Broken
	// Missing means that a step lacks its counterpart.
	Missing
	// Altered means that both sides have a step and its content differs.
	Altered
	// NoGradeableFiles means that there was nothing to grade.
	NoGradeableFiles
)

// The exit codes of the command line.
const (
	ExitOK           = 0
	ExitFinding      = 1
	ExitUsage        = 2
	ExitCouldNotLook = 3
)

type meaning struct {
	word string
	exit int
}

var meanings = [...]meaning{
	CouldNotLook:     {"COULD NOT LOOK", ExitCouldNotLook},
	Verified:         {"VERIFIED", ExitOK},
	Matched:          {"MATCHED", ExitOK},
	Compared:         {"COMPARED", ExitOK},
	Broken:           {"BROKEN", ExitFinding},
	Missing:          {"MISSING", ExitFinding},
	Altered:          {"ALTERED", ExitFinding},
	NoGradeableFiles: {"NO GRADEABLE FILES", ExitCouldNotLook},
}

func (v Verdict) meaning() meaning {
	if int(v) >= len(meanings) {
		return meanings[CouldNotLook]
	}
	return meanings[v]
}

// String returns the verdict's word, such as "VERIFIED".
func (v Verdict) String() string { return v.meaning().word }

// ExitCode returns the exit code that stands for v.
func (v Verdict) ExitCode() int { return v.meaning().exit }

// MarshalText returns the verdict's word.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a word. One it does not know is [CouldNotLook].
func (v *Verdict) UnmarshalText(word []byte) error {
	*v = CouldNotLook
	for known, m := range meanings {
		if m.word == string(word) {
			*v = Verdict(known)
		}
	}
	return nil
}
